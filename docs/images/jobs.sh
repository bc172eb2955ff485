#!/bin/sh
# Makes jobs.png: a card, and a part of the pages that keywords and keyphrases write, side by side.
# It needs salient, chromium and ffmpeg on the PATH.
set -eu
here=$(dirname "$0")
tmp=$(mktemp -d)
trap 'rm -r "$tmp"' EXIT
salient emphasize -t "It is the courage to continue that counts." --size 1080x900 -o "$tmp/card.svg"
salient keywords "$here/../examples/abstract.txt" --top 5 -o "$tmp/keywords.html"
salient keyphrases "$here/../examples/abstract.txt" -o "$tmp/keyphrases.html"

crop='body { background: white; overflow: hidden } main { padding: 0 } article { border: 0 } header, h2 { display: none }'
echo "<style>$crop section, .mentions { display: none } .summary li { padding: 11px 0 }
	.summary li:first-child { border: 0 }</style>" >>"$tmp/keywords.html"
echo "<style>$crop aside, .relations { display: none } .text { font-size: 1rem }
	.legend { margin-bottom: 0.8rem }</style>" >>"$tmp/keyphrases.html"
cat >"$tmp/jobs.html" <<'END'
<!doctype html>
<style>
body { display: grid; grid-template-columns: 312px 336px 1fr; gap: 16px; margin: 16px; background: #f3f2ee }
h1 { margin: 0 0 8px; font: 600 19px Inter, sans-serif; color: #1d2025 }
img, iframe { width: 100%; height: 260px; border: 0; border-radius: 10px }
</style>
<div><h1>emphasize</h1><img src="card.svg"></div>
<div><h1>keywords</h1><iframe src="keywords.html"></iframe></div>
<div><h1>keyphrases</h1><iframe src="keyphrases.html"></iframe></div>
END
chromium --headless --no-sandbox --disable-gpu --hide-scrollbars --user-data-dir="$tmp/profile" \
	--host-resolver-rules='MAP * ~NOTFOUND' --force-device-scale-factor=2 --window-size=1140,500 \
	--screenshot="$tmp/jobs.png" "file://$tmp/jobs.html" >/dev/null 2>&1
ffmpeg -v error -y -i "$tmp/jobs.png" -vf crop=2280:646:0:0 "$here/jobs.png"
