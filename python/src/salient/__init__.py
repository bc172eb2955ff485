"""Salient marks what matters in a text.

`keywords` says what a document is about, `keyphrases` marks every term where it stands, and `emphasize` picks the words
to stress. Each takes a string, or any iterable of strings or records, and the command line's options as keyword
arguments. One child process does the work for all threads, and ends with Python.
"""

from ._child import close
from ._corpus import Corpus, read
from ._document import Document, Keyword, Phrase, Relation, Span, Term, Word
from ._errors import ChildError, InputError, LanguageError, NotFoundError, OptionError, SalientError, SalientWarning
from ._model import Jobs, Model, load
from ._progress import Progress
from ._render import render
from ._rows import rows
from ._train import train

__all__ = [
    "ChildError",
    "Corpus",
    "Document",
    "InputError",
    "Keyword",
    "LanguageError",
    "Model",
    "NotFoundError",
    "OptionError",
    "Phrase",
    "Progress",
    "Relation",
    "SalientError",
    "SalientWarning",
    "Span",
    "Term",
    "Word",
    "close",
    "emphasize",
    "keyphrases",
    "keywords",
    "load",
    "read",
    "render",
    "rows",
    "stream",
    "train",
]

_default = Jobs()
keywords = _default.keywords
keyphrases = _default.keyphrases
emphasize = _default.emphasize
stream = _default.stream
