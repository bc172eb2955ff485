#!/bin/sh
# Cuts the embedded fonts down to Latin, Greek, Cyrillic and common signs. It needs fontTools, and Debian's
# fonts-inter and fonts-vollkorn installed, or unpacked under the folder given.
set -eu
fonts=${1:-}/usr/share/fonts
cd "$(dirname "$0")"
for font in opentype/inter/InterDisplay-SemiBold.otf opentype/inter/InterDisplay-Black.otf \
	truetype/vollkorn/Vollkorn-Medium.ttf truetype/vollkorn/Vollkorn-BoldItalic.ttf; do
	pyftsubset "$fonts/$font" --output-file="$(basename "$font")" --no-hinting --name-IDs='*' \
		--unicodes=20-7e,a0-24f,259,2b9-2dd,300-328,370-4ff,1e00-1eff,2000-20bf,2100-2199,2200-22ff,25a0-27bf \
		--layout-features=ccmp,kern,liga,calt,lnum,mark,mkmk
done
