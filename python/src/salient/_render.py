# A literal is also a string, so the overloads overlap.
# mypy: disable-error-code="overload-overlap"

from __future__ import annotations

import base64
from collections.abc import Iterable
from typing import Any, Literal, overload

from . import _child, _items, _wire
from ._document import Document, job_of
from ._errors import InputError
from ._progress import Reporter

_Binary = Literal["png", "jpeg", "jpg", "parquet", "pptx", "docx"]


@overload
def render(docs: Document | Iterable[Document], /, to: _Binary, **options: Any) -> bytes: ...
@overload
def render(docs: Document | Iterable[Document], /, to: str, **options: Any) -> str: ...
def render(docs: Document | Iterable[Document], /, to: str, **options: Any) -> str | bytes:
    """Writes results in any format that the command line does: "markdown", "ssml", "png", "srt", "html", "csv" ...

    No model is asked, so the marks are those that the documents hold. One that came from `read` keeps its file's markup
    and times. The options are the command line's, such as dialect="polly", theme="poster" and color="gold".
    """
    docs = [docs] if isinstance(docs, str | Document) else list(docs)
    if not all(isinstance(doc, Document) for doc in docs):
        raise TypeError("give the results of a job, such as salient.emphasize(text)")
    params = _wire.settings(_common_job(docs), {**options, "to": to})

    inputs: dict[int, int] = {}  # each one's place in the parameters, by its identity
    params["inputs"] = []
    lines = []
    for number, doc in enumerate(docs, start=1):
        item = _items.as_json(doc)
        item["record"].setdefault("id", str(number))
        if doc._origin and "number" in doc._origin.record:
            if id(doc._origin.input) not in inputs:
                inputs[id(doc._origin.input)] = len(inputs)
                params["inputs"].append(doc._origin.input)
            item["input"] = inputs[id(doc._origin.input)]
        lines.append(_wire.line(item))

    with _child.shared().call("render", _wire.line(params), lines) as call:
        result = call.result(Reporter(False))
    return base64.b64decode(result["bytes"]) if "bytes" in result else str(result["text"])


def _common_job(docs: list[Document]) -> str:
    jobs = {job for doc in docs if (job := job_of(doc))}
    if len(jobs) > 1:
        raise InputError(f"the documents are results of {' and of '.join(sorted(jobs))}; render each job's apart")
    if not jobs:
        raise InputError("there are no results to render; give those of a job, such as salient.emphasize(text)")
    return jobs.pop()
