from __future__ import annotations

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

_FIRST_DRAW = 0.5  # seconds; quick work shows no bar
_NEXT_DRAW = 0.1
_BAR = 20  # characters


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a piece of long work has come."""

    label: str  # the job, "training", or the file that is being downloaded
    done: int
    total: int | None  # None if unknown; an estimate while a file is read
    unit: str  # "texts" or "bytes"; empty where only the share means anything
    note: str = ""


# True for a bar on standard error, False for none, None for one on a terminal or in a notebook, or a function.
Show: TypeAlias = bool | Callable[[Progress], None] | None


class Reporter:
    """Takes a call's progress to where the user wants it."""

    def __init__(self, show: Show) -> None:
        self._show = show
        self._due = time.monotonic() + (0 if show else _FIRST_DRAW)
        self._start: tuple[float, Progress] | None = None  # of the present piece of work
        self._latest: Progress | None = None
        self._drawn = 0  # the width of the line

    def __enter__(self) -> Reporter:
        return self

    def __exit__(self, *_: object) -> None:
        if self._drawn:
            self._draw()
            print(file=sys.stderr)

    def __call__(self, progress: Progress) -> None:
        if callable(self._show):
            self._show(progress)
            return
        now = time.monotonic()
        if self._start is None or self._start[1].label != progress.label:
            self._start = (now, progress)
        self._latest = progress
        if now >= self._due and (_is_interactive() if self._show is None else self._show):
            self._due = now + _NEXT_DRAW
            self._draw()

    def _draw(self) -> None:
        assert self._start
        assert self._latest
        began, first = self._start
        elapsed = time.monotonic() - began
        line = _line(self._latest, (self._latest.done - first.done) / elapsed if elapsed else 0)
        print("\r" + line.ljust(self._drawn), end="", file=sys.stderr, flush=True)
        self._drawn = len(line)


def _is_interactive() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def _line(p: Progress, rate: float) -> str:
    details = []
    if p.unit == "bytes":
        details.append(f"{p.done / 1e6:,.1f} MB")
    elif p.unit:
        details.append(f"{p.done:,} {p.unit}")
    if p.total and p.done < p.total and rate > 0:
        minutes, seconds = divmod(round((p.total - p.done) / rate), 60)
        details.append(f"{minutes}:{seconds:02} left")
    if p.note:
        details.append(p.note)
    if not p.total:
        return f"{p.label}: {', '.join(details)}"
    share = min(p.done / p.total, 1)
    bar = ("█" * int(share * _BAR)).ljust(_BAR, "░")
    return f"{p.label} {bar} " + ", ".join([f"{int(share * 100)}%", *details])
