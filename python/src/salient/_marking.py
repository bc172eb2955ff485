"""Texts through the child in batches, in order."""

from __future__ import annotations

import contextlib
import functools
import io
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sized
from typing import Any

from . import _child, _items, _wire
from ._corpus import Corpus, Reading, read
from ._document import Document
from ._errors import BadRecords, InputError, OptionError, record_error, warn
from ._items import Item
from ._progress import Progress, Reporter, Show

# What the command line gives a core at a time.
_RECORDS_PER_CORE = 128
_BYTES_PER_CORE = 32 << 10
# Batches begin this small and double, so that the first results of a slow source come soon.
_FIRST_BATCH = 16
# The child has this many batches in hand while Python makes results of another.
_BATCHES_IN_FLIGHT = 2


class Marking:
    """One call of a job."""

    def __init__(self, job: str, model: Mapping[str, str], progress: Show, options: Mapping[str, Any]) -> None:
        self._job = job
        self._settings = _wire.settings(job, options)
        self._params = _wire.line({**self._settings, "model": model})
        self._report = Reporter(progress)
        self._warn = functools.cache(warn)  # each batch may have the same to say

    def one(self, value: object) -> Document:
        """A bad record is an error here, since no other would be lost. A missing one is not, for pandas' apply."""
        if "from" in self._settings["options"]:
            return self._one_file(value)
        item = Item("1", value)
        with self._report, self._send([item]) as call:
            (doc,) = self._receive([item], call)
        if doc.error is not None and not _wire.is_missing(value):
            raise record_error(doc.error, doc.code)
        self._check_given(bool(doc.phrases))
        return doc

    def _one_file(self, content: object) -> Document:
        if not isinstance(content, str):
            raise OptionError(_FROM_NEEDS_A_FILE)
        docs = list(self.all(read(io.StringIO(content, newline=""))))
        if len(docs) != 1:
            raise InputError(f"the text holds {len(docs)} records; for a list, give salient.read(io.StringIO(text))")
        return docs[0]

    def all(self, values: Any) -> Generator[Document, None, None]:
        if isinstance(values, os.PathLike):
            values = read(values)
        if isinstance(values, Corpus):
            reading = Reading(values, self._job, self._settings["options"])
            return self._run(((None, doc) for doc in reading), lambda: reading.total)
        if "from" in self._settings["options"]:
            raise OptionError(_FROM_NEEDS_A_FILE)
        total = len(values) if isinstance(values, Sized) else None
        return self._run(_items.with_ids(values), lambda: total)

    def _run(
        self, values: Iterable[tuple[object, object]], total: Callable[[], int | None]
    ) -> Generator[Document, None, None]:
        bad = BadRecords()
        has_phrases = False
        with self._report, contextlib.closing(self._marked_batches(values)) as batches:
            self._report(Progress(self._job, 0, total(), "texts"))
            for docs in batches:
                self._report(Progress(self._job, bad.all + len(docs), total(), "texts"))
                for doc in docs:
                    bad.count(doc.id, doc.error)
                    has_phrases = has_phrases or bool(doc.phrases)
                    yield doc
        bad.warn()
        self._check_given(has_phrases or bad.bad == bad.all)

    def _marked_batches(self, values: Iterable[tuple[object, object]]) -> Generator[list[Document], None, None]:
        sent: deque[tuple[list[Item], _child.Call]] = deque()
        try:
            for batch in self._batches(values):
                sent.append((batch, self._send(batch)))
                if len(sent) > _BATCHES_IN_FLIGHT:
                    yield self._receive(*sent[0])
                    sent.popleft()
            while sent:
                yield self._receive(*sent[0])
                sent.popleft()
        finally:
            for _, call in sent:
                call.cancel()

    def _batches(self, values: Iterable[tuple[object, object]]) -> Iterable[list[Item]]:
        if "marks" in self._settings["options"] or "marks" in self._settings["files"]:  # they run through all the texts
            return [[Item(id, value) for id, value in values]]
        return _batches(values)

    def _send(self, batch: list[Item]) -> _child.Call:
        return _child.shared().call("mark", self._params, [item.line for item in batch if item.error is None])

    def _receive(self, batch: list[Item], call: _child.Call) -> list[Document]:
        result = call.result(self._report, self._warn)
        replies = iter(result["documents"])
        return [
            item.result(result["job"], next(replies) if item.error is None else {"error": item.error}) for item in batch
        ]

    def _check_given(self, has_phrases: bool) -> None:
        if "given" in self._settings["options"] and not has_phrases:
            warn('given found no spans; it takes them from "phrases", "entities" or "label" in each record')


_FROM_NEEDS_A_FILE = "from_ names the format of a file, or of one string that holds a file's content"


def _batches(values: Iterable[tuple[object, object]]) -> Iterator[list[Item]]:
    """Yields at least one, so that the options are checked even if there are no texts."""
    cores = _child.shared().cores
    most = _FIRST_BATCH
    batch: list[Item] = []
    size = 0
    for id, value in values:
        item = Item(id, value)
        batch.append(item)
        size += len(item.line)
        if len(batch) >= most or size >= cores * _BYTES_PER_CORE:
            yield batch
            cores = _child.shared().cores
            most = min(2 * most, cores * _RECORDS_PER_CORE)
            batch = []
            size = 0
    if batch or most == _FIRST_BATCH:
        yield batch
