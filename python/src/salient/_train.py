from __future__ import annotations

import dataclasses
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from . import _child, _items, _wire
from ._corpus import PathName
from ._document import Document, marks_as_json
from ._model import Model, load
from ._progress import Reporter, Show

# The seconds that an interrupted run has to save its checkpoint.
_GRACE = 6.0


def train(
    job: str, data: PathName | Iterable[Any], /, output: PathName, *, progress: Show = None, **options: Any
) -> Model:
    """Trains a model for "keywords", "keyphrases" or "emphasis", saves it at `output`, and returns it.

    `data` is a path, a list of Paths, or labelled records or Documents, and so is the option `validation`. The other
    options are those of `salient train`, such as epochs=3 and encoder="best". The model's `report` has its scores.
    After Ctrl-C, the same call goes on from a checkpoint.
    """
    import tempfile  # only here, since it is slow to import

    with tempfile.TemporaryDirectory(prefix="salient-") as scratch:
        options["data"] = _paths(data, Path(scratch, "data.jsonl"))
        if options.get("validation") is not None:
            options["validation"] = _paths(options["validation"], Path(scratch, "validation.jsonl"))
        args = [job, *_flags({**options, "output": output})]

        # A child of its own gives back the gigabytes that training takes, and starts in the present folder.
        child = _child.Child()
        try:
            with Reporter(progress) as report:
                printed = child.call("train", _wire.line(args)).result(report)
        finally:
            child.stop(_GRACE)
    return dataclasses.replace(load(Path(output).absolute(), progress=progress), report=printed)


def _paths(data: PathName | Iterable[Any], scratch: Path) -> list[PathName]:
    """Records are written to a file. Strings among them are texts, as everywhere, and only Paths are files."""
    if isinstance(data, str | os.PathLike):
        return [data]
    paths: list[PathName] = []
    with scratch.open("wb") as file:
        for _, value in _items.with_ids(data):
            if isinstance(value, os.PathLike):
                paths.append(value)
            else:
                file.write(_wire.line(_record(value) if isinstance(value, Document) else value))
        if file.tell() or not paths:
            paths.append(scratch)
    return paths


def _record(doc: Document) -> dict[str, Any]:
    if doc.error is not None:
        return doc.to_dict()
    record = {**doc.meta, "text": doc.text, **marks_as_json(doc)}  # meta may have the authors' keywords
    return record | {name: value for name, value in (("id", doc.id), ("title", doc.title)) if value not in (None, "")}


def _flags(options: Mapping[str, Any]) -> Iterator[str]:
    for keyword, given in options.items():
        name = keyword.rstrip("_").replace("_", "-")
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is not None:
                yield f"--{name}={value.name if isinstance(value, Model) else value}"
