#!/bin/sh
# Makes cards.png from the default model's own picks. It needs salient and ffmpeg on the PATH.
# The texts are by Emily Dickinson, Ralph Waldo Emerson and William Shakespeare.
set -eu
tmp=$(mktemp -d)
trap 'rm -r "$tmp"' EXIT
salient emphasize -t "Hope is the thing with feathers that perches in the soul." --theme midnight -o "$tmp/1.png"
salient emphasize -t "Nothing great was ever achieved without enthusiasm." --theme paper -o "$tmp/2.png"
salient emphasize -t "Though she be but little, she is fierce." --theme poster -o "$tmp/3.png"
ffmpeg -v error -y -i "$tmp/%d.png" -frames:v 1 \
	-vf 'scale=648:648:flags=area,format=rgba,tile=3x1:padding=24:color=black@0' "$(dirname "$0")/cards.png"
