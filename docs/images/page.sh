#!/bin/sh
# Makes page.png from the default model's own answers to the page's first examples. It needs salient, chromium and
# ffmpeg on the PATH, and looks best with the fonts Inter and Charis SIL.
set -eu
tmp=$(mktemp -d)
SALIENT_TOKEN='' salient serve --addr 127.0.0.1:0 --log-format json 2>"$tmp/log" &
server=$!
trap 'kill "$server"; rm -r "$tmp"' EXIT
until url=$(grep -so 'http://[0-9.:]*' "$tmp/log"); do
	kill -0 "$server"
	sleep 1
done
for job in emphasis keywords keyphrases; do
	chromium --headless --no-sandbox --disable-gpu --hide-scrollbars --user-data-dir="$tmp/profile" \
		--host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' --virtual-time-budget=10000 \
		--window-size=1280,1100 --screenshot="$tmp/$job.png" "$url/#/$job" >/dev/null 2>&1
done
# Each tab is cut above its footer.
ffmpeg -v error -y -i "$tmp/emphasis.png" -i "$tmp/keywords.png" -i "$tmp/keyphrases.png" -frames:v 1 -filter_complex '
	[0]crop=1280:712:0:0[a]; [1]crop=1280:646:0:0[b]; [2]crop=1280:840:0:0[c]; [a][b][c]vstack=3,split[all][copy];
	[copy]palettegen=reserve_transparent=0[colors]; [all][colors]paletteuse=dither=none' "$(dirname "$0")/page.png"
