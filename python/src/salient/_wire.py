"""Python's values as the JSON that the program reads."""

import json
import math
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

_SURROGATE = re.compile("[\ud800-\udfff]")


def is_missing(value: object) -> bool:
    """Knows None, NaN and pandas' two kinds of nothing, without importing pandas."""
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def without_surrogates(text: str) -> str:
    """UTF-8 cannot hold them. Each becomes one character, so that offsets stay right."""
    return _SURROGATE.sub("\ufffd", text)


def _plain(value: Any) -> object:
    if is_missing(value):
        return None
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        return value.tolist()
    return str(value)


_encoder = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), skipkeys=True, default=_plain)


def line(value: object) -> bytes:
    text = _encoder.encode(value) + "\n"
    try:
        return text.encode()
    except UnicodeEncodeError:
        return without_surrogates(text).encode()


def working_dir() -> str:
    try:
        return str(Path.cwd())
    except FileNotFoundError:  # it has been removed, which matters only to a call that names a file
        return ""


def settings(job: str | None, options: Mapping[str, Any]) -> dict[str, Any]:
    """Passes on every option by its name. Only the program knows which there are, and what they take."""
    values: dict[str, Any] = {}
    files: dict[str, str] = {}
    for keyword, value in options.items():
        name = keyword.rstrip("_")  # from_
        if isinstance(value, os.PathLike):
            files[name] = os.fspath(value)
        elif isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
            values[name] = list(value)
        elif value is not None:
            values[name] = value
    return {"dir": working_dir(), "job": job, "options": values, "files": files}
