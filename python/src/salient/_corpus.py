from __future__ import annotations

import base64
import os
from collections.abc import Generator, Iterable, Iterator, Mapping
from typing import IO, Any, TypeAlias

from . import _child, _wire
from ._document import Document, Origin, marks_from_json
from ._errors import BadRecords
from ._progress import Reporter

PathName: TypeAlias = str | os.PathLike[str]


class Corpus:
    """Files that are read as they are used. `read` makes one."""

    def __init__(self, where: Mapping[str, Any], job: str | None, options: Mapping[str, Any]) -> None:
        self._where = where
        self._job = job
        self._options = options

    def __iter__(self) -> Iterator[Document]:
        bad = BadRecords()
        for doc in Reading(self):
            bad.count(doc.id, doc.error)
            yield doc
        bad.warn()

    def __repr__(self) -> str:
        return f"Corpus({self._where.get('paths') or self._where['name']!r})"


class Reading:
    """One pass through a corpus. A job reads it as the job's command would."""

    def __init__(self, corpus: Corpus, job: str | None = None, options: Mapping[str, Any] | None = None) -> None:
        options = {**corpus._options, "marked": None, **(options or {})} if job else corpus._options
        self._input = {**_wire.settings(job or corpus._job, options), **corpus._where}
        self.total: int | None = None  # estimated from how much of the files the documents so far took up

    def __iter__(self) -> Generator[Document, None, None]:
        count = 0
        with _child.shared().call("read", _wire.line(self._input)) as call:
            for part in call.parts(Reporter(False)):
                count += len(part["documents"])
                if part["share"] > 0:
                    self.total = round(count / part["share"])
                for reply in part["documents"]:
                    yield self._document(reply, part.get("job"))

    def _document(self, reply: Mapping[str, Any], job: str | None) -> Document:
        text = reply.get("text", "")
        return Document(
            text,
            id=reply["id"],
            title=reply.get("title", ""),
            job=job,
            meta=reply.get("meta", {}),
            error=reply.get("error"),
            code=reply.get("code"),
            _origin=Origin(self._input, reply["origin"]),
            **marks_from_json(reply, text),
        )


def read(
    source: PathName | Iterable[PathName] | IO[str] | IO[bytes], /, job: str | None = None, **options: Any
) -> Corpus:
    """Opens files, folders or a file object, in any format that the command line reads.

    Give the corpus to a job, or loop over its documents. In a loop, a file of plain text is one document, unless `job`
    is "emphasis", for which each line is. With a `job` and `marked=True`, the documents have the marks that the file
    holds. The other options are the command line's: from_, encoding, text_field, id_field, delimiter, sheet ...
    """
    where: dict[str, Any] = {"dir": _wire.working_dir()}
    if isinstance(source, str | os.PathLike):
        where["paths"] = [os.fspath(source)]
    elif hasattr(source, "read"):
        content = source.read()
        if isinstance(content, str):
            content = _wire.without_surrogates(content).encode()
        where["name"] = str(getattr(source, "name", "") or "text")
        where["content"] = base64.b64encode(content).decode()
    else:
        where["paths"] = [os.fspath(path) for path in source]
    return Corpus(where, job, options)
