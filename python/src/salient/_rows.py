from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal

from ._document import Document, as_json, job_of
from ._errors import OptionError

_Row = dict[str, Any]


def rows(
    docs: Document | Iterable[Document],
    /,
    of: Literal["keywords", "phrases", "relations", "summary", "words"] | None = None,
) -> list[_Row]:
    """Returns a row for each mark, as `pandas.DataFrame` takes them. By default those are the job's own marks.

    A row begins with its document's id, and ends with the record's other fields. A document without marks has no rows.
    """
    if of is not None and of not in _TABLES:
        raise OptionError(f"there are no rows of {of!r}; use one of: {', '.join(_TABLES)}")
    table = []
    for doc in [docs] if isinstance(docs, Document) else docs:
        for cells in _TABLES[of or _DEFAULTS[job_of(doc)]](doc):
            row = {"id": doc.id, **cells}
            table.append(row | {f"meta.{name}" if name in row else name: value for name, value in doc.meta.items()})
    return table


def _keywords(doc: Document) -> Iterator[_Row]:
    for rank, keyword in enumerate(doc.keywords, start=1):
        yield {"rank": rank, "text": keyword.text, "score": keyword.score, "count": len(keyword.spans)}


def _phrases(doc: Document) -> Iterator[_Row]:
    terms = {mention: term.text for term in doc.summary for mention in term.mentions}
    for i, p in enumerate(doc.phrases):
        place = {"start": p.start, "end": p.end} | ({"page": p.page} if p.page else {})
        yield {"text": p.text, "type": p.type, "score": p.score, **place, "term": terms.get(i)}


def _relations(doc: Document) -> Iterator[_Row]:
    for r in doc.relations:
        yield {"type": r.type, "from": doc.phrases[r.from_].text, "to": doc.phrases[r.to].text, "score": r.score}


def _summary(doc: Document) -> Iterator[_Row]:
    for rank, term in enumerate(doc.summary, start=1):
        yield {"rank": rank, "text": term.text, "type": term.type, "score": term.score, "count": len(term.mentions)}


def _words(doc: Document) -> Iterator[_Row]:
    return map(as_json, doc.words)


_TABLES: dict[str, Callable[[Document], Iterator[_Row]]] = {
    "keywords": _keywords,
    "phrases": _phrases,
    "relations": _relations,
    "summary": _summary,
    "words": _words,
}
_DEFAULTS = {"keywords": "keywords", "keyphrases": "phrases", "emphasis": "words", None: "words"}
