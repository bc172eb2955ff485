"""The spaCy component, which spaCy finds through the package's entry point."""

# spaCy checks a factory's settings against its annotations, so they are not deferred here.

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup

from ._document import Document
from ._errors import OptionError, record_error
from ._model import load


class Component:
    """Fills a span group with a job's marks. As with spaCy's own spancat, the scores are in its `attrs["scores"]`."""

    def __init__(self, job: str, model: str, spans_key: str, options: dict[str, Any]) -> None:
        if "model" in options:
            raise OptionError('give "model" beside "options", not inside it')
        self.job = job
        self.model = load(model)
        self.spans_key = spans_key
        self.options = options
        list(self.model.stream(job, [], **options))  # a bad option fails in add_pipe, and not at the first text

    def __call__(self, doc: Doc) -> Doc:
        (doc,) = self.pipe([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Salient sizes its own batches."""
        waiting, sent = itertools.tee(docs)
        results = self.model.stream(self.job, (doc.text for doc in sent), progress=False, **self.options)
        for result, doc in zip(results, waiting, strict=True):
            if result.error is not None:
                raise record_error(result.error, result.code)
            doc.spans[self.spans_key] = _group(doc, self.spans_key, result)
            yield doc


def _group(doc: Doc, name: str, result: Document) -> SpanGroup:
    if result.job == "keyphrases":
        marks = [(p.start, p.end, p.type, p.score) for p in result.phrases]
    elif result.job == "keywords":
        marks = [(span.start, span.end, k.text, k.score) for k in result.keywords for span in k.spans]
    else:
        marks = [(w.start, w.end, "Emphasis", w.score) for w in result.words if w.emphasized]
    group = SpanGroup(doc, name=name, attrs={"scores": []})
    for start, end, label, score in marks:
        span = doc.char_span(start, end, label=label, alignment_mode="expand")  # spaCy's tokens may be longer than ours
        if span is not None:
            group.append(span)
            group.attrs["scores"].append(score)
    return group


@Language.factory(
    "salient",
    assigns=["doc.spans"],
    default_config={"job": "keyphrases", "model": "small", "spans_key": "salient", "labels": None, "options": {}},
)
def make_component(
    nlp: Language, name: str, job: str, model: str, spans_key: str, labels: list[str] | None, options: dict[str, Any]
) -> Component:
    return Component(job, model, spans_key, {"labels": labels, **options})
