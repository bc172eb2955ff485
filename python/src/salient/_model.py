# A string is also an iterable of strings, so the overloads overlap.
# mypy: disable-error-code="overload-overlap"

from __future__ import annotations

import contextlib
import os
from collections.abc import Generator, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias, overload

from . import _child, _items, _wire
from ._corpus import PathName
from ._document import Document
from ._errors import OptionError
from ._marking import Marking
from ._progress import Reporter, Show

One: TypeAlias = str | Mapping[str, Any] | Document
Many: TypeAlias = Iterable[Any] | os.PathLike[str]


class Jobs:
    """The three jobs, done by the built-in model unless the option `model` names another.

    Each takes a string or a record and gives a Document, or takes any iterable of those, a table, a Corpus or a Path
    and gives a list. Options are the command line's flags, with `_` for `-`. A Path as an option's value is a file.
    """

    @overload
    def keywords(self, texts: One, /, *, progress: Show = None, **options: Any) -> Document: ...
    @overload
    def keywords(self, texts: Many, /, *, progress: Show = None, **options: Any) -> list[Document]: ...
    def keywords(self, texts: One | Many, /, *, progress: Show = None, **options: Any) -> Document | list[Document]:
        """Says what each text is about, in the ranked list `keywords`. A record's "title" counts too.

        One string or record gives a Document, and an iterable gives a list.
        The options are those of `salient keywords`, such as top=5, never=["case study"] and model="best".
        """
        return self._mark("keywords", texts, progress, options)

    @overload
    def keyphrases(self, texts: One, /, *, progress: Show = None, **options: Any) -> Document: ...
    @overload
    def keyphrases(self, texts: Many, /, *, progress: Show = None, **options: Any) -> list[Document]: ...
    def keyphrases(self, texts: One | Many, /, *, progress: Show = None, **options: Any) -> Document | list[Document]:
        """Marks every term where it stands, as `phrases`, with their `relations` and a ranked `summary`.

        One string or record gives a Document, and an iterable gives a list.
        The options are those of `salient keyphrases`, such as labels=["disease", "drug"], threshold=0.3 and flat=True.
        """
        return self._mark("keyphrases", texts, progress, options)

    @overload
    def emphasize(self, texts: One, /, *, progress: Show = None, **options: Any) -> Document: ...
    @overload
    def emphasize(self, texts: Many, /, *, progress: Show = None, **options: Any) -> list[Document]: ...
    def emphasize(self, texts: One | Many, /, *, progress: Show = None, **options: Any) -> Document | list[Document]:
        """Scores each of the `words`, and sets `emphasized` on those to stress.

        One string or record gives a Document, and an iterable gives a list.
        The options are those of `salient emphasize`, such as style="slide", top=1 and never=["um"].
        """
        return self._mark("emphasis", texts, progress, options)

    def stream(
        self, job: str, texts: One | Many, /, *, progress: Show = None, **options: Any
    ) -> Generator[Document, None, None]:
        """Does "keywords", "keyphrases" or "emphasis" lazily, and holds only a few batches at a time."""
        marking = Marking(job, self._model(options), progress, options)
        return marking.all([texts] if _items.is_one(texts) else texts)

    def _mark(self, job: str, texts: object, progress: Show, options: dict[str, Any]) -> Document | list[Document]:
        marking = Marking(job, self._model(options), progress, options)
        if _items.is_one(texts):
            return marking.one(texts)
        with contextlib.closing(marking.all(texts)) as docs:
            return list(docs)

    def _model(self, options: dict[str, Any]) -> dict[str, str]:
        """Takes the model out of the options, and returns it as the program wants it named."""
        model = options.pop("model", None)
        if isinstance(model, Model):
            return model._model({})
        return {} if model is None else {"name": os.fspath(model)}


@dataclass(frozen=True)
class Model(Jobs):
    """A model, from `load` or `train`. Threads may share it, and it may be pickled."""

    name: str  # that of a built-in model, or a path
    jobs: tuple[str, ...]
    heads: tuple[str, ...]  # one with "names" takes labels
    phrase_types: tuple[str, ...]
    relation_types: tuple[str, ...]
    threshold: float  # the least score of a phrase, unless an option names another
    checksum: str = field(repr=False)
    report: str = field(default="", repr=False, compare=False)  # what `salient train` printed, with the held-out scores

    def _model(self, options: dict[str, Any]) -> dict[str, str]:
        if options.pop("model", None) is not None:
            raise OptionError("a loaded model takes no option model; call the other model's method")
        return {"name": self.name, "checksum": self.checksum}


def load(name: PathName = "small", /, *, progress: Show = None) -> Model:
    """Opens a built-in model by its name, or a trained one by its path. Any encoder that it needs is downloaded."""
    params = _wire.line({"dir": _wire.working_dir(), "model": {"name": os.fspath(name)}})
    with Reporter(progress) as report, _child.shared().call("load", params) as call:
        about = call.result(report)
    return Model(
        name=about["name"],
        jobs=tuple(about["jobs"]),
        heads=tuple(about["heads"]),
        phrase_types=tuple(about["phrase_types"]),
        relation_types=tuple(about["relation_types"]),
        threshold=float(about["threshold"]),
        checksum=about["checksum"],
    )
