"""Makes a deck and a document with python-pptx and python-docx, or prints the text and the bold runs of one."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docx
import pptx
from pptx.util import Inches


def make_deck(path: Path) -> None:
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "A big year"
    slide.placeholders[1].text = "Sales took a big step\nR&D grew"
    slide.notes_slide.notes_text_frame.text = "Say it big"
    group = slide.shapes.add_group_shape()
    group.shapes.add_textbox(Inches(1), Inches(4), Inches(4), Inches(1)).text = "One big box"
    table = slide.shapes.add_table(2, 1, Inches(1), Inches(5), Inches(4), Inches(1)).table
    table.cell(0, 0).text = "The big header"
    table.cell(1, 0).text = "The big cell"
    deck.save(str(path))


def make_document(path: Path) -> None:
    document = docx.Document()
    document.add_heading("A big year")
    document.add_paragraph("Sales took a big step. ").add_run("R&D grew big.").italic = True
    document.sections[0].footer.paragraphs[0].text = "The big footer"
    document.add_table(1, 1).cell(0, 0).text = "The big cell"
    document.save(str(path))


def paragraphs_of_shapes(shapes: Any) -> Iterator[Any]:
    for shape in shapes:
        if hasattr(shape, "shapes"):
            yield from paragraphs_of_shapes(shape.shapes)
        elif shape.has_text_frame:
            yield from shape.text_frame.paragraphs
        else:
            for cell in shape.table.iter_cells():
                yield from cell.text_frame.paragraphs


def paragraphs_of(path: Path) -> list[Any]:
    if path.suffix == ".pptx":
        return list(paragraphs_of_shapes(pptx.Presentation(str(path)).slides[0].shapes))
    document = docx.Document(str(path))
    return document.paragraphs + document.tables[0].cell(0, 0).paragraphs


def main(command: str, path: Path) -> None:
    if command == "make":
        (make_deck if path.suffix == ".pptx" else make_document)(path)
    paragraphs = paragraphs_of(path)
    bold = [run.text for paragraph in paragraphs for run in paragraph.runs if run.font.bold]
    print(json.dumps({"text": [paragraph.text for paragraph in paragraphs], "bold": bold}))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
