"""The results. Every offset counts characters of the document's text, so `doc.text[x.start : x.end]` is `x.text`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ._html import to_html


@dataclass(frozen=True, slots=True)
class Word:
    """A word, and how much it deserves to be stressed."""

    text: str
    start: int
    end: int
    score: float
    emphasized: bool


@dataclass(frozen=True, slots=True)
class Phrase:
    """One mention of a keyphrase."""

    text: str
    start: int
    end: int
    type: str
    score: float = 1.0
    display: str | None = None  # without line breaks, ligatures and soft hyphens, where that differs from text
    page: int | None = None  # of a PDF


@dataclass(frozen=True, slots=True)
class Relation:
    """A link between two phrases, by their indexes. Hyponym-of runs from the specific to the general."""

    type: str
    from_: int
    to: int
    score: float = 1.0


@dataclass(frozen=True, slots=True)
class Term:
    """A keyphrase with its plurals, variants and abbreviations merged."""

    text: str
    type: str
    score: float
    mentions: tuple[int, ...]  # indexes of phrases


@dataclass(frozen=True, slots=True)
class Span:
    """A place where a keyword stands."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Keyword:
    """A term that says, with a few others, what a document is about."""

    text: str  # its commonest spelling
    score: float = 1.0
    spans: tuple[Span, ...] = ()  # none if it stands only in the title


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a document was read. Only the program looks inside."""

    input: Mapping[str, Any]  # the parameters of the reading
    record: Mapping[str, Any]


@dataclass(frozen=True, slots=True, repr=False)
class Document:
    """A text and what has been marked in it. A bad record has an `error`, and no marks."""

    text: str
    id: Any = None
    title: str = ""
    job: str | None = None  # whose marks it has: "keywords", "keyphrases" or "emphasis"
    keywords: tuple[Keyword, ...] = ()  # best first
    phrases: tuple[Phrase, ...] = ()  # in order of position; they may overlap
    relations: tuple[Relation, ...] = ()
    summary: tuple[Term, ...] = ()  # best first
    words: tuple[Word, ...] = ()  # in order of position
    meta: Mapping[str, Any] = field(default_factory=dict, hash=False)  # the record's other fields
    error: str | None = None
    code: str | None = None  # a lasting name for the error, if it has one: "unsupported_language"
    _origin: Origin | None = field(default=None, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """Returns the record that the command line writes as JSON."""
        if self.error is not None:
            return {"id": self.id, "error": self.error} | ({"code": self.code} if self.code else {})
        record = {"id": self.id, "text": self.text, **marks_as_json(self)}
        if self.meta:
            record["meta"] = dict(self.meta)
        return record

    def __repr__(self) -> str:
        shown = ("id", "title", "text", "keywords", "phrases", "relations", "summary", "words", "meta", "error")
        values = {name: getattr(self, name) for name in shown}
        filled = (f"{name}={value!r}" for name, value in values.items() if value not in (None, "", (), {}))
        return f"Document({', '.join(filled)})"

    def _repr_html_(self) -> str:
        return to_html(self)


def job_of(doc: Document) -> str | None:
    """Also knows the job of a document that was made by hand."""
    marks = {"emphasis": doc.words, "keyphrases": doc.phrases, "keywords": doc.keywords}
    return doc.job or next((job for job in marks if marks[job]), None)


def as_json(mark: Word | Phrase | Relation | Term | Span) -> dict[str, Any]:
    values = {name.rstrip("_"): getattr(mark, name) for name in mark.__slots__}
    return {name: value for name, value in values.items() if value is not None}


def marks_as_json(doc: Document) -> dict[str, Any]:
    marks: dict[str, Any] = {}
    if doc.words or doc.job == "emphasis":
        marks["words"] = [as_json(word) for word in doc.words]
    if doc.phrases or doc.job == "keyphrases":
        marks["phrases"] = [as_json(phrase) for phrase in doc.phrases]
        marks["relations"] = [as_json(relation) for relation in doc.relations]
        marks["summary"] = [as_json(term) | {"mentions": list(term.mentions)} for term in doc.summary]
    if doc.keywords or doc.job == "keywords":
        marks["keywords"] = [
            {"text": k.text, "score": k.score, "spans": [as_json(span) for span in k.spans]} for k in doc.keywords
        ]
    return marks


def marks_from_json(reply: Mapping[str, Any], text: str) -> dict[str, Any]:
    """Returns a Document's arguments. Marks are cut from the caller's text, which may hold what JSON cannot."""
    marks: dict[str, Any] = {}
    if columns := reply.get("words"):
        starts, ends = columns["start"], columns["end"]
        texts = [text[start:end] for start, end in zip(starts, ends, strict=True)]
        marks["words"] = tuple(map(Word, texts, starts, ends, map(float, columns["score"]), columns["emphasized"]))
    if phrases := reply.get("phrases"):
        marks["phrases"] = tuple(_phrase(p, text) for p in phrases)
        marks["relations"] = tuple(
            Relation(r["type"], r["from"], r["to"], float(r["score"])) for r in reply["relations"]
        )
        marks["summary"] = tuple(
            Term(t["text"], t["type"], float(t["score"]), tuple(t["mentions"])) for t in reply["summary"]
        )
    if keywords := reply.get("keywords"):
        marks["keywords"] = tuple(
            Keyword(k["text"], float(k["score"]), tuple(Span(s["start"], s["end"]) for s in k["spans"]))
            for k in keywords
        )
    return marks


def _phrase(p: Mapping[str, Any], text: str) -> Phrase:
    start, end = p["start"], p["end"]
    return Phrase(text[start:end], start, end, p["type"], float(p["score"]), p.get("display"), p.get("page"))
