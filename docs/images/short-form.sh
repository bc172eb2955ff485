#!/bin/sh
# Makes short-form.png: one moment of the same speech in each preset. It needs salient and ffmpeg on the PATH.
set -eu
tmp=$(mktemp -d)
trap 'rm -r "$tmp"' EXIT
printf '1\n00:00:00,000 --> 00:00:02,000\nLet it rest **overnight**.\n' >"$tmp/talk.srt"
n=0
for preset in bold clean sticker serif; do
	n=$((n + 1))
	salient emphasize "$tmp/talk.srt" --marked --preset $preset --karaoke -o "$tmp/$n.ass"
	ffmpeg -v error -f lavfi -i 'gradients=1080x1920:c0=0x2b4a6f:c1=0xd9a066:x0=0:y0=0:x1=1079:y1=1919:speed=0.00001' \
		-vf "ass=$tmp/$n.ass,scale=324:576:flags=area" -ss 0.7 -frames:v 1 "$tmp/$n.png"
done
ffmpeg -v error -y -i "$tmp/%d.png" -frames:v 1 \
	-vf 'format=rgba,tile=4x1:padding=16:color=black@0' "$(dirname "$0")/short-form.png"
