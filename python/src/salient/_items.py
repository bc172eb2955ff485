"""The things that a job takes, on their way to the program and back."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from . import _wire
from ._document import Document, marks_as_json, marks_from_json


class Item:
    """One text, record or document. If it cannot be sent, it has an error in place of a line."""

    __slots__ = ("error", "id", "line", "value")

    def __init__(self, id: object, value: object) -> None:
        self.id = id  # unless it has one of its own
        self.value = value
        self.line = b""
        self.error: str | None = None
        if isinstance(value, Document) and value.error is not None:
            self.error = value.error
        elif isinstance(value, str | Mapping | Document):
            self._encode(as_json(value) if isinstance(value, Document) else {"record": value})
        elif _wire.is_missing(value):
            self.error = "the text is missing"
        else:
            self.error = f'the record is of type {type(value).__name__}; give a string, or a dict with a "text"'

    def _encode(self, value: object) -> None:
        try:
            self.line = _wire.line(value)
        except (ValueError, RecursionError) as error:
            self.error = f"the record cannot be written as JSON: {error}"

    def result(self, job: str, reply: Mapping[str, Any]) -> Document:
        """Returns the program's reply as a document, with the caller's own objects wherever it has only echoed them."""
        value = self.value
        text = self._own_text(reply.get("text", ""))
        id = self.id if reply.get("id") is None else reply["id"]
        meta = reply.get("meta", {})
        origin = None
        if isinstance(value, Document):
            id = self.id if value.id is None else value.id
            meta = value.meta
            origin = value._origin
        elif isinstance(value, Mapping):
            meta = {name: value.get(name, echo) for name, echo in meta.items()}
        return Document(
            text,
            id=id,
            title=reply.get("title", ""),
            job=job,
            meta=meta,
            error=reply.get("error"),
            code=reply.get("code"),
            _origin=origin,
            **marks_from_json(reply, text),
        )

    def _own_text(self, echo: str) -> str:
        if "\ufffd" not in echo:
            return echo
        value = self.value.text if isinstance(self.value, Document) else self.value
        candidates = value.values() if isinstance(value, Mapping) else [value]
        return next((s for s in candidates if isinstance(s, str) and _wire.without_surrogates(s) == echo), echo)


def as_json(doc: Document) -> dict[str, Any]:
    if doc.error is not None:
        record = {"id": doc.id, "error": doc.error}
    else:
        record = {"id": doc.id, "text": doc.text, **marks_as_json(doc)}
    if doc.id is None:
        del record["id"]
    item = {"record": record, "is_document": True, "title": doc.title}
    if doc.meta:
        item["meta"] = doc.meta
    if doc._origin:
        item["origin"] = doc._origin.record
    return item


def is_one(value: object) -> bool:
    return isinstance(value, str | Mapping | Document) or _wire.is_missing(value)


def with_ids(values: Any) -> Iterator[tuple[object, object]]:
    """Pairs each text or record with pandas' index, or else with its number as the command line gives it."""
    if isinstance(values, bytes | bytearray):
        raise TypeError("give a string, not bytes; salient.read(io.BytesIO(content)) reads a file's content")
    ids: Iterable[object] = map(str, itertools.count(1))
    if hasattr(values, "iloc"):
        ids = values.index
    # A loop over a table would give its columns.
    if hasattr(values, "itertuples"):
        names = [str(name) for name in values.columns]
        values = (dict(zip(names, row, strict=True)) for row in values.itertuples(index=False, name=None))
    elif hasattr(values, "iter_rows"):
        values = values.iter_rows(named=True)
    return zip(ids, values, strict=False)
