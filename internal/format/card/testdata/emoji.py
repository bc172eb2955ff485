"""Makes emoji.ttf, a tiny COLR font, with fontTools: a red square for U+1F7E5, and red into blue for U+1F308."""

from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib.tables.otTables import PaintFormat

pen = TTGlyphPen(None)
pen.moveTo((0, 0))
for corner in (0, 800), (800, 800), (800, 0):
    pen.lineTo(corner)
pen.closePath()
empty = TTGlyphPen(None).glyph()
glyphs = {".notdef": empty, "square": pen.glyph(), "red": empty, "rainbow": empty}

font = FontBuilder(1000)
font.setupGlyphOrder(list(glyphs))
font.setupCharacterMap({0x1F7E5: "red", 0x1F308: "rainbow"})
font.setupGlyf(glyphs)
font.setupHorizontalMetrics(dict.fromkeys(glyphs, (900, 0)))
font.setupHorizontalHeader(ascent=800, descent=-200)
font.setupNameTable({"familyName": "Test Emoji", "styleName": "Regular"})
font.setupOS2()
font.setupPost()
font.setupCPAL([[(1, 0, 0, 1), (0, 0, 1, 1)]])
gradient = (PaintFormat.PaintLinearGradient, {"ColorStop": [(0.25, 0), (0.75, 1)]}, 0, 0, 800, 0, 0, 800)
half_height = (PaintFormat.PaintScale, (PaintFormat.PaintGlyph, gradient, "square"), 1, 0.5)
font.setupCOLR({"red": [("square", 0)], "rainbow": half_height})
font.save(Path(__file__).with_name("emoji.ttf"))
