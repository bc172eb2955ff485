#!/bin/sh
# Writes the word lists of text/internal/dictionary from the installed ICU. It needs a C++ compiler and libicu-dev.
# The lists in the repository are those of ICU 72.1.
set -eu
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
c++ -o "$work/dictionaries" tools/dictionaries.cc -licuuc
for name in cjdict thaidict laodict khmerdict burmesedict; do
	"$work/dictionaries" $name >"$work/words"
	LC_ALL=C sort "$work/words" | gzip -9n >"text/internal/dictionary/$name.txt.gz"
done
