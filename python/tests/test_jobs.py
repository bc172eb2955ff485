import dataclasses
import datetime
import itertools
import json
import pickle
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pytest

import salient

TEXT = "We cut the plums with a fork today."


def test_one_text_gives_a_document_and_an_iterable_a_list() -> None:
    doc = salient.emphasize("Never stop learning", top=1)
    assert [w.text for w in doc.words] == ["Never", "stop", "learning"]
    assert sum(w.emphasized for w in doc.words) == 1
    assert salient.emphasize(iter(["Never stop learning"]), top=1) == [doc]
    assert salient.emphasize({"text": "Never stop learning"}, top=1) == doc
    assert salient.emphasize([]) == []


@pytest.mark.parametrize(
    ("command", "options", "flags"),
    [
        ("emphasize", {"style": "slide", "top": 2, "never": {"cut"}}, "--style slide --top 2 --never cut"),
        ("keyphrases", {"threshold": np.float32(0.25), "flat": True}, "--threshold 0.25 --flat"),
        ("keywords", {"top": np.int64(3), "text_field": "title,text"}, "--top 3 --text-field title,text"),
    ],
)
def test_results_are_the_command_lines(
    command: str,
    options: dict[str, Any],
    flags: str,
    tiny: salient.Model,
    cli_records: Callable[..., list[Any]],
    tmp_path: Path,
) -> None:
    records = [{"id": i, "title": "Figs 🎉", "text": f"🎉 {TEXT} Take {i}.", "year": 2000 + i} for i in range(60)]
    path = tmp_path / "in.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    model = "small" if command == "emphasize" else tiny.name
    expected = cli_records(command, path, "--model", model, *flags.split())
    for texts in (records, path):
        docs = getattr(salient, command)(texts, model=model, **options)
        assert [doc.to_dict() for doc in docs] == expected


def test_a_trained_model_finds_what_it_learnt(tiny: salient.Model) -> None:
    doc = tiny.keyphrases(TEXT)
    assert [(p.text, p.type) for p in doc.phrases] == [("plums", "fruit"), ("fork", "tool")]
    (keyword,) = tiny.keywords({"title": "Plums", "text": "plums"}).keywords
    assert keyword.spans == (salient.Span(0, 5),)
    assert tiny.keywords({"title": "Plums", "text": ""}).keywords[0].spans == ()


@pytest.mark.parametrize(
    "odd",
    ["\ud800", "\udfff", "\ud83d\ude00", "\0", "\x85", "\u2028", "\r\n", "👩🏽\u200d🔬", "e\u0301", "\ufffd"],
    ids=ascii,
)
def test_offsets_slice_any_string(odd: str) -> None:
    text = f"Dream {odd} big {odd}tonight"
    for doc in salient.emphasize([text, {"abstract": text}, salient.Document(text)]):
        assert doc.text == text
        assert all(text[w.start : w.end] == w.text for w in doc.words)
        assert doc.words[-1].text.endswith("tonight")
        assert "tonight" in doc._repr_html_().encode().decode()


def test_ten_megabytes_are_answered(tiny: salient.Model) -> None:
    text = "Internationalization strengthens telecommunications.\n" * 200_000 + TEXT
    assert len(text) > 10 << 20
    last = tiny.keyphrases(text, types=["tool"]).phrases[-1]
    assert text[last.start : last.end] == "fork"


def test_a_bad_record_loses_no_other() -> None:
    circular: dict[str, Any] = {"text": "a"}
    circular["self"] = circular
    records = ["Go on", {"text": 3}, None, 7, {"colour": "red"}, circular, "x" * (21 << 20), {"text": "The end"}]
    with pytest.warns(salient.SalientWarning, match="bad records: 6 of 8.*'2': the field") as caught:
        docs = salient.emphasize(records)
    assert caught[0].filename == __file__
    assert [doc.id for doc in docs] == list("12345678")
    assert [doc.error is None for doc in docs] == [True, *[False] * 6, True]
    assert "larger than the limit of 20 MB" in str(docs[6].error)
    assert docs[-1].words[-1].text == "end"
    with pytest.raises(salient.InputError, match='the field "text" is a number, not a string'):
        salient.emphasize({"text": 3})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"top": 0}, "a whole number, 1 or more"),
        ({"threshold": float("nan")}, "a number between 0 and 1"),
        ({"tpo": 1}, 'no option "tpo".*top'),
        ({"types": ["gas"]}, 'no type "gas"'),
        ({"labels": []}, "one or more names"),
        ({"labels": ["a", ""]}, "label 2 is empty"),
        ({"to": "png"}, "png is not written for keyphrases"),
        ({"bom": True}, "pass them to render"),
        ({"offsets": "bytes"}, "pass them to render"),
    ],
)
def test_a_bad_option_is_an_error_even_without_texts(options: dict[str, Any], message: str) -> None:
    for texts in ("a", []):
        with pytest.raises(salient.OptionError, match=message):
            salient.keyphrases(texts, **options)


def test_only_a_path_names_a_file(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    salient.emphasize("The child has started elsewhere")
    monkeypatch.chdir(tmp_path)
    Path("big").write_text("dream\n")

    def stressed(never: object) -> list[str]:
        return [w.text for w in salient.emphasize("dream big", threshold=0, never=never).words if w.emphasized]

    assert stressed("big") == ["dream"]
    assert stressed(Path("big")) == ["big"]
    with pytest.raises(FileNotFoundError):
        stressed(Path("small"))


def test_given_spans_are_typed(tiny: salient.Model) -> None:
    doc = tiny.keyphrases({"text": TEXT, "label": [[11, 16, "?"]]}, given="spans")
    assert [(p.text, p.type) for p in doc.phrases] == [("plums", "fruit")]
    with pytest.warns(salient.SalientWarning, match="found no spans"):
        tiny.keyphrases([TEXT], given="spans")


def test_results_are_frozen_values() -> None:
    when = datetime.date(2020, 1, 2)
    doc = salient.emphasize({"id": 7, "text": "Dream big", "when": when})
    assert (doc.id, doc.meta) == (7, {"when": when})
    assert len({doc, pickle.loads(pickle.dumps(doc))}) == 1
    with pytest.raises(dataclasses.FrozenInstanceError):
        doc.words[0].start = 1


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_pandas_column_keeps_its_index_and_its_gaps(dtype: Any, tiny: salient.Model) -> None:
    column = pd.Series([TEXT, None, np.nan, pd.NA, TEXT], index=[10, 20, 30, 40, 50], dtype=dtype)
    with pytest.warns(salient.SalientWarning, match="3 of 5.*20: the text is missing"):
        docs = tiny.keyphrases(column)
    assert [len(doc.phrases) for doc in docs] == [2, 0, 0, 0, 2]
    table = pd.DataFrame(salient.rows(docs))
    assert table["id"].tolist() == [10, 10, 50, 50]
    assert [column[row.id][row.start : row.end] for row in table.itertuples()] == table["text"].tolist()


def test_pandas_can_apply_a_job_and_give_a_whole_table(tiny: salient.Model) -> None:
    frame = pd.DataFrame({"Abstract": [TEXT, None], "year": [2020, 2021], "score": [np.nan, 1.0]}, index=["a", "b"])
    assert [len(doc.phrases) for doc in frame["Abstract"].apply(tiny.keyphrases)] == [2, 0]
    with pytest.warns(salient.SalientWarning, match="1 of 2"):
        docs = tiny.keywords(frame, top=1)
    (row,) = salient.rows(docs)
    assert list(row) == ["id", "rank", "text", "score", "count", "year", "meta.score"]
    assert (row["id"], row["year"]) == ("a", 2020)


def test_polars_gives_a_column_or_a_table(tiny: salient.Model) -> None:
    frame = pl.DataFrame({"text": [TEXT], "year": [2020]})
    assert tiny.keyphrases(frame["text"]) == [tiny.keyphrases(TEXT)]
    assert tiny.keyphrases(frame) == [tiny.keyphrases({"text": TEXT, "year": 2020})]


def test_rows_of_each_kind() -> None:
    phrases = (salient.Phrase("gold", 0, 4, "Material"), salient.Phrase("metal", 10, 15, "Material"))
    doc = salient.Document(
        "gold is a metal",
        id=1,
        phrases=phrases,
        relations=(salient.Relation("Hyponym-of", 0, 1, 0.5),),
        summary=(salient.Term("Gold", "Material", 0.9, (0,)),),
    )
    assert [row["term"] for row in salient.rows(doc)] == ["Gold", None]
    assert salient.rows(doc, "relations") == [dict(id=1, type="Hyponym-of", to="metal", score=0.5, **{"from": "gold"})]
    assert salient.rows(doc, "summary") == [
        {"id": 1, "rank": 1, "text": "Gold", "type": "Material", "score": 0.9, "count": 1}
    ]


def test_a_stream_is_lazy(tiny: salient.Model) -> None:
    taken = itertools.count()

    def endless() -> Iterator[str]:
        for _ in taken:
            yield TEXT

    docs = tiny.stream("keywords", endless())
    assert next(taken) == 0
    assert [doc.id for doc in itertools.islice(docs, 3)] == ["1", "2", "3"]
    assert next(taken) < 200
    docs.close()


def test_progress_goes_to_a_function_or_a_bar(tiny: salient.Model, capsys: pytest.CaptureFixture[str]) -> None:
    heard: list[salient.Progress] = []
    tiny.keywords([TEXT] * 100, progress=heard.append)
    assert [p.done for p in heard] == sorted({p.done for p in heard})
    assert heard[-1] == salient.Progress("keywords", 100, 100, "texts")
    tiny.keywords([TEXT] * 100)
    assert capsys.readouterr().err == ""
    list(tiny.stream("keywords", [TEXT] * 100, progress=True))
    assert capsys.readouterr().err.rstrip().endswith("█ 100%, 100 texts")


def test_a_notebook_shows_marks_and_never_the_users_markup() -> None:
    html = salient.emphasize({"text": "<script>Dream</script> big"}, always=["big"])._repr_html_()
    assert "<strong>big</strong>" in html
    assert "<script" not in html
    overlapping = (salient.Phrase("a b", 0, 3, "<i>", 0.9), salient.Phrase("b c", 2, 5, "x", 0.1))
    html = salient.Document("a b c", title="<b>", phrases=overlapping)._repr_html_()
    assert html.count("<mark") == 1
    assert "&lt;i&gt;" in html
    assert "<b>" not in html
