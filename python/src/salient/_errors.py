import sys
import warnings


class SalientError(Exception):
    """The base of every error that Salient reports."""


class OptionError(SalientError, ValueError):
    """An option is unknown or out of range, or does not suit the model."""


class InputError(SalientError, ValueError):
    """A text or a file cannot be read, or is past a limit."""


class LanguageError(InputError):
    """A text is plainly not in English, and the model knows only English. Give `model="multilingual"`."""


class NotFoundError(SalientError, FileNotFoundError):
    """There is no such file or model."""


class ChildError(SalientError):
    """The process that does the work has died, or cannot start. The next call starts another."""


class SalientWarning(UserWarning):
    """Something that did not stop the work."""


KINDS = {"option": OptionError, "input": InputError, "not-found": NotFoundError}


def record_error(message: str, code: str | None) -> InputError:
    """Returns the exception for a bad record."""
    return LanguageError(message) if code == "unsupported_language" else InputError(message)


def warn(message: str) -> None:
    """Warns at the line that called this package, however deep in it the cause was found."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, SalientWarning, stacklevel=level)


class BadRecords:
    """Counts the documents that have no result, for one warning about them all."""

    def __init__(self) -> None:
        self.all = 0
        self.bad = 0
        self.first = ""

    def count(self, id: object, error: str | None) -> None:
        self.all += 1
        if error is not None:
            self.bad += 1
            self.first = self.first or f"{id!r}: {error}"

    def warn(self) -> None:
        if self.bad:
            warn(f"bad records: {self.bad:,} of {self.all:,}, each with its .error; the first is {self.first}")
