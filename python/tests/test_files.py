import dataclasses
import gzip
import io
import pickle
from collections.abc import Callable
from pathlib import Path

import pptx
import pytest
from conftest import REPOSITORY

import salient

SRT = "1\r\n00:00:01,000 --> 00:00:02,500\r\nKeep going to the café\r\n\r\n2\r\n00:00:03,000 --> 00:00:04,000\r\nand never stop\r\n"  # noqa: E501


def test_a_table_is_read_with_the_command_lines_options(tmp_path: Path) -> None:
    path = tmp_path / "in.csv.gz"
    path.write_bytes(gzip.compress("Title;Words;n\nÉté;Un café;7\n".encode("cp1252")))
    (doc,) = salient.read(path, encoding="windows-1252", text_field="Words", id_field="n")
    assert (doc.id, doc.title, doc.text, doc.meta) == ("7", "Été", "Un café", {"Title": "Été"})


def test_a_job_reads_plain_text_as_its_command_does(tmp_path: Path, tiny: salient.Model) -> None:
    path = tmp_path / "slogans.txt"
    path.write_text("Dream big\nStart small\n")
    corpus = salient.read(path)
    assert [doc.text for doc in salient.emphasize(corpus)] == ["Dream big", "Start small"]
    assert [doc.id for doc in tiny.keywords(corpus)] == [doc.id for doc in corpus] == ["slogans"]


def pdf(*pages: str) -> bytes:
    """The least that a reader takes. It rebuilds the table of objects that is left out."""
    kids = " ".join(f"{3 + 2 * i} 0 R" for i in range(len(pages)))
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for text in pages:
        content = f"BT /F 12 Tf 72 400 Td ({text}) Tj ET"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]{font}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
    body = "".join(f"{i} 0 obj\n{value}\nendobj\n" for i, value in enumerate(objects, start=1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n".encode()


def test_phrases_of_a_pdf_have_their_pages(tiny: salient.Model) -> None:
    file = io.BytesIO(pdf("We cut the figs with a knife today.", "We cut the plums with a fork today."))
    (doc,) = tiny.keyphrases(list(salient.read(file)), threshold=0)
    pages = {p.text: p.page for p in doc.phrases}
    assert (pages["figs"], pages["plums"]) == (1, 2)


def test_a_long_file_streams_with_an_estimate_of_its_length(tmp_path: Path, tiny: salient.Model) -> None:
    path = tmp_path / "in.jsonl"
    path.write_text('{"text": "We cut figs."}\n' * 2000 + '{"text": null}\n')
    heard: list[salient.Progress] = []
    with pytest.warns(salient.SalientWarning, match="1 of 2,001.*in.jsonl:2001"):
        ids = [doc.id for doc in tiny.stream("keywords", path, progress=heard.append)]
    assert ids == [str(i + 1) for i in range(2001)]
    assert heard[1].total == pytest.approx(2001, rel=0.1)


def test_what_cannot_be_read_is_an_error(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError, match=r"absent\.csv"):
        list(salient.read(tmp_path / "absent.csv"))
    with pytest.raises(salient.InputError, match="gzip file is damaged"):
        list(salient.read(io.BytesIO(gzip.compress(b"some words")[:-12])))
    with pytest.raises(salient.OptionError, match='unknown format "cvs"'):
        list(salient.read(io.StringIO("a"), from_="cvs"))
    with pytest.warns(salient.SalientWarning, match="--sheet does nothing"):
        list(salient.read(io.StringIO("a"), sheet="May"))


@pytest.mark.parametrize("to", ["srt", "vtt", "ass"])
def test_captions_keep_their_times(to: str, tmp_path: Path, cli: Callable[..., str]) -> None:
    path = tmp_path / "talk.srt"
    path.write_bytes(SRT.encode())
    docs = pickle.loads(pickle.dumps(salient.emphasize(list(salient.read(path)))))
    assert salient.render(docs, to, color="gold") == cli("emphasize", path, "--to", to, "--color", "gold")


def test_a_users_own_picks_are_rendered(tmp_path: Path) -> None:
    path = tmp_path / "talk.srt"
    path.write_bytes(SRT.encode("cp1252"))
    for doc in (salient.emphasize(SRT, from_="srt"), *salient.emphasize(path, encoding="windows-1252")):
        words = tuple(dataclasses.replace(w, emphasized=w.text == "café") for w in doc.words)
        assert salient.render(dataclasses.replace(doc, words=words), "srt") == SRT.replace("café", "<b>café</b>")


def test_marks_come_from_the_input_or_from_lines_beside_it(tmp_path: Path) -> None:
    stressed = SRT.replace("never", "<b>never</b>")
    (tmp_path / "picks.txt").write_text("Keep going to the café and **never** stop\n", encoding="utf-8")
    for doc in (
        salient.emphasize(stressed, from_="srt", marked=True),
        salient.emphasize(SRT, from_="srt", marks=tmp_path / "picks.txt"),
    ):
        assert [w.text for w in doc.words if w.emphasized] == ["never"]
        assert salient.render(doc, "srt") == stressed
    assert salient.render(salient.emphasize("Go **on**", marked=True), "text") == "Go **on**\n"
    docs = salient.emphasize(["Go on"] * 50, marks="**Go** on\n" * 50)
    assert salient.render(docs, "text") == "**Go** on\n" * 50


@pytest.mark.parametrize(
    ("name", "content", "to"),
    [
        ("quote.txt", "Imagination is the beginning of it\n— The Magnificent Anonymous\n", "svg"),
        (
            "post.md",
            "# Plans\n\nWe **never** ship `the_code` on a Friday, and we always test our backups first.\n",
            "markdown",
        ),
        ("post.md", "# Plans\n\nWe never ship on a Friday, and we always test our backups first.\n", "ssml"),
    ],
)
def test_words_are_picked_for_the_format_as_on_the_command_line(
    name: str, content: str, to: str, tmp_path: Path, cli: Callable[..., str]
) -> None:
    path = tmp_path / name
    path.write_text(content, encoding="utf-8")
    assert salient.render(salient.emphasize(path, to=to), to) == cli("emphasize", path, "--to", to)
    assert salient.render(salient.emphasize(path), "jsonl") == cli("emphasize", path, "--to", "jsonl")


def test_a_deck_comes_back_as_from_the_command_line(tmp_path: Path, cli: Callable[..., str]) -> None:
    deck = pptx.Presentation()
    for title, points in [("Plans", "Ship the product in May\nHire two engineers"), ("Risks", "Costs may double")]:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = title
        slide.placeholders[1].text = points
    deck.save(tmp_path / "deck.pptx")
    docs = salient.emphasize(list(salient.read(tmp_path / "deck.pptx", "emphasis")))
    assert salient.render(docs, "jsonl") == cli("emphasize", tmp_path / "deck.pptx", "--to", "jsonl")
    cli("emphasize", tmp_path / "deck.pptx", "-o", tmp_path / "stressed.pptx")
    assert salient.render(docs, "pptx") == (tmp_path / "stressed.pptx").read_bytes()


def test_a_document_may_be_edited_and_marked_again() -> None:
    doc = salient.emphasize("# Plans\n\nWe **never** ship `code` on a Friday.\n", from_="markdown")
    shorter = salient.emphasize(dataclasses.replace(doc, text="Go on"))
    assert [w.text for w in shorter.words] == ["Go", "on"]


def test_a_cards_theme_is_a_dict_or_a_file(tmp_path: Path) -> None:
    doc = salient.emphasize("Dream big")
    (tmp_path / "brand.json").write_text('{"background": "#102030", "color": "white", "stress_color": "gold"}')
    card = salient.render(doc, "svg", theme={"background": "#102030", "color": "white", "stress_color": "gold"})
    assert "#102030" in card
    assert salient.render(doc, "svg", theme=tmp_path / "brand.json") == card


def test_a_file_that_has_changed_is_not_marked_up(tmp_path: Path) -> None:
    path = tmp_path / "post.md"
    path.write_text("# Dream big\n")
    docs = salient.emphasize(path, top=1, always=["big"])
    assert salient.render(docs, "html").count("<h1") == 1
    path.write_text("# Start small\n")
    with pytest.raises(salient.InputError, match="read the file again"):
        salient.render(docs, "markdown")


def test_markdown_ssml_and_cards(tmp_path: Path, cli: Callable[..., str]) -> None:
    doc = salient.emphasize("R&D dreams big", top=1, never=["R&D", "dreams"])
    assert "**big**" in salient.render(doc, "markdown")
    assert "<prosody" in salient.render(doc, "ssml", dialect="polly")

    font = REPOSITORY / "internal/format/typeset/fonts/Vollkorn-Medium.ttf"
    card = tmp_path / "card.png"
    cli("emphasize", "-t", doc.text, "--top", 1, "--never", "R&D,dreams", "--size", "wide", "--font", font, "-o", card)
    assert salient.render(doc, "png", size="wide", font=font) == card.read_bytes()
    assert salient.render(doc, "png", size="wide", font=str(font)) == card.read_bytes()

    with pytest.raises(salient.OptionError, match="holds one document"):
        salient.render([doc, doc], "png")
    with pytest.raises(salient.InputError, match="the text there is"):
        salient.render(dataclasses.replace(doc, text="Another text, of some length"), "markdown")


@pytest.mark.parametrize("job", ["keywords", "keyphrases"])
@pytest.mark.parametrize("to", ["csv", "html", "text"])
def test_terms_are_rendered_as_the_command_line_writes_them(
    job: str, to: str, tiny: salient.Model, tmp_path: Path, cli: Callable[..., str]
) -> None:
    path = tmp_path / "in.csv"
    path.write_text("Title,Abstract\nFigs,We cut the figs with a knife today.\nPlums,We cut the plums with a fork.\n")
    assert salient.render(tiny.stream(job, path), to) == cli(job, path, "--model", tiny.name, "--to", to)


def test_results_go_to_a_file_and_come_back(tmp_path: Path, tiny: salient.Model) -> None:
    with pytest.warns(salient.SalientWarning):
        docs = tiny.keyphrases([{"id": "a", "text": "We cut the figs with a knife today.", "year": 2020}, None])
    path = tmp_path / "results.parquet"
    path.write_bytes(salient.render(docs, "parquet"))
    with pytest.warns(salient.SalientWarning, match="the text is missing"):
        good, _ = salient.read(path, "keyphrases", marked=True)
    assert good == docs[0]
