"""Gives a font another family name, in place: rename_font.py FILE OLD NEW.

A renderer of subtitles asks for a font by name, and may prefer an installed font to the one in the captions' file.
"""

import sys

from fontTools.ttLib import TTFont

# The records of the name table that identify a font. The others hold its style, its makers and its licence.
FAMILY, UNIQUE_ID, FULL_NAME, POSTSCRIPT_NAME, TYPOGRAPHIC_FAMILY = 1, 3, 4, 6, 16


def rename(path: str, old: str, new: str) -> None:
    def spaced(name: str) -> str:
        return name.replace(old, new)

    def unspaced(name: str) -> str:
        return name.replace(old.replace(" ", ""), new.replace(" ", ""))

    font = TTFont(path, recalcBBoxes=False, recalcTimestamp=False)
    for record in font["name"].names:
        if record.nameID in (FAMILY, FULL_NAME, TYPOGRAPHIC_FAMILY):
            record.string = spaced(str(record))
        elif record.nameID in (UNIQUE_ID, POSTSCRIPT_NAME):
            record.string = unspaced(str(record))
    if "CFF " in font:
        outlines = font["CFF "].cff
        outlines.fontNames = [unspaced(name) for name in outlines.fontNames]
    font.save(path)


if __name__ == "__main__":
    rename(*sys.argv[1:])
