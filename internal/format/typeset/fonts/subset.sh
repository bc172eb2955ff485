#!/bin/sh
# Cuts the embedded fonts down to Latin, Greek, Cyrillic and common signs, and gives them names that no installed font
# has. It needs fontTools, and Debian's fonts-inter and fonts-vollkorn installed, or unpacked under the folder given.
set -eu
fonts=${1:-}/usr/share/fonts
cd "$(dirname "$0")"

# subset FILE FAMILY NEW_FAMILY
subset() {
	file=$(basename "$1")
	pyftsubset "$fonts/$1" --output-file="$file" --no-hinting --name-IDs='*' \
		--unicodes=20-7e,a0-24f,259,2b9-2dd,300-328,370-4ff,1e00-1eff,2000-20bf,2100-2199,2200-22ff,25a0-27bf \
		--layout-features=ccmp,kern,liga,calt,lnum,mark,mkmk
	python3 ../../../../tools/rename_font.py "$file" "$2" "$3"
}

subset opentype/inter/InterDisplay-SemiBold.otf 'Inter Display' 'Salient Sans'
subset opentype/inter/InterDisplay-Black.otf 'Inter Display' 'Salient Sans'
subset truetype/vollkorn/Vollkorn-Medium.ttf Vollkorn 'Salient Serif'
subset truetype/vollkorn/Vollkorn-BoldItalic.ttf Vollkorn 'Salient Serif'
