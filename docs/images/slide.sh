#!/bin/sh
# Makes slide.png: the example deck before and after it is stressed.
# It needs salient, LibreOffice and ffmpeg on the PATH.
set -eu
here=$(dirname "$0")
tmp=$(mktemp -d)
trap 'rm -r "$tmp"' EXIT
cp "$here/../examples/deck.pptx" "$tmp/1.pptx"
salient emphasize "$tmp/1.pptx" --color accent2 -o "$tmp/2.pptx"
soffice --headless "-env:UserInstallation=file://$tmp/profile" --convert-to png --outdir "$tmp" "$tmp"/?.pptx >/dev/null
ffmpeg -v error -y -i "$tmp/%d.png" -frames:v 1 \
	-vf 'crop=iw:iw/2:0:0,format=rgba,pad=iw+4:ih+4:2:2:gray,tile=2x1:padding=24:color=black@0' "$here/slide.png"
