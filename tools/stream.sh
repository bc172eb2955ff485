#!/bin/sh
# Prints the peak memory of long runs, for docs/reference/performance.md, and their records for each second of the clock
# and of the processor. It needs GNU time, and salient on the path.
#
#	tools/stream.sh ABSTRACTS.jsonl.gz...
set -eu
[ $# -gt 0 ] || { echo "usage: $0 ABSTRACTS.jsonl.gz..." >&2; exit 2; }
dir=$(mktemp -d)
trap 'rm -rf "$dir"' EXIT

for job in keyphrases emphasize; do
	for n in ${SIZES:-1000 10000}; do
		# Evenly spaced records, so that every size has the same mix of the files.
		total=$(gzip -cdf "$@" | wc -l)
		[ "$total" -ge "$n" ] || { echo "$0: the input has $total records, and $n are needed" >&2; exit 1; }
		gzip -cdf "$@" | awk -v n="$n" -v total="$total" 'int(NR * n / total) > int((NR - 1) * n / total)' >"$dir/in.jsonl"
		/usr/bin/time -o "$dir/time" -f '%M %e %U %S' salient "$job" "$dir/in.jsonl" -o "$dir/out.jsonl" --resume --quiet
		awk -v job="$job" -v n="$n" '{ printf "| `%s` | %d | %.0f MB | %.1f | %.1f |\n", job, n, $1 * 1024 / 1e6, n / $2, n / ($3 + $4) }' "$dir/time"
	done
done
