#!/bin/sh
# Installs the peers from PyPI into a cache folder, and prints the tables of docs/reference/performance.md.
#
#   tools/peers.sh DATA [--only PART...]
set -eu
tools=$(dirname "$0")
venv=${XDG_CACHE_HOME:-$HOME/.cache}/salient/peers
[ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
"$venv/bin/pip" install --quiet --requirement "$tools/requirements.txt"
exec "$venv/bin/python" "$tools/peers.py" "$@"
