"""A document as marked text, for notebooks."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ._document import Document

_SHOWN = 20_000  # characters; a notebook stores what it shows
# Translucent, so that they suit light and dark themes. The golden angle keeps any number of hues apart.
_FIRST_HUE = 210
_HUE_STEP = 137.5


class _Mark(NamedTuple):
    start: int
    end: int
    score: float
    opening: str
    closing: str


def to_html(doc: Document) -> str:
    body = _marked_text(doc) if doc.error is None else f"<em>No result: {escape(doc.error)}</em>"
    if doc.title:
        body = f"<div><strong>{escape(doc.title)}</strong></div>{body}"
    if doc.keywords:
        body += f"<div><small>Keywords:</small> {escape(' · '.join(k.text for k in doc.keywords))}</div>"
    # Without the classes, a notebook would set the text between two dollar signs as a formula.
    html = f'<div class="tex2jax_ignore mathjax_ignore" style="white-space:pre-wrap;line-height:1.9">{body}</div>'
    return html.encode(errors="replace").decode()


def _marked_text(doc: Document) -> str:
    text = doc.text[:_SHOWN]
    pieces = []
    done = 0
    for mark in _without_overlaps(_marks(doc), len(text)):
        pieces += [escape(text[done : mark.start]), mark.opening, escape(text[mark.start : mark.end]), mark.closing]
        done = mark.end
    pieces.append(escape(text[done:]))
    if len(doc.text) > _SHOWN:
        pieces.append(f"… <em>and {len(doc.text) - _SHOWN:,} more characters</em>")
    return "".join(pieces)


def _marks(doc: Document) -> list[_Mark]:
    marks = [_Mark(w.start, w.end, w.score, "<strong>", "</strong>") for w in doc.words if w.emphasized]
    types = sorted({p.type for p in doc.phrases})
    for p in doc.phrases:
        closing = f'&nbsp;<small style="opacity:.7">{escape(p.type)}</small></mark>'
        marks.append(_Mark(p.start, p.end, p.score, _highlight(types.index(p.type), p.score), closing))
    if doc.job != "keyphrases":
        for k in doc.keywords:
            marks += [_Mark(s.start, s.end, k.score, _highlight(0, k.score), "</mark>") for s in k.spans]
    return marks


def _highlight(colour: int, score: float) -> str:
    hue = (_FIRST_HUE + colour * _HUE_STEP) % 360
    style = f"background:hsla({hue:.0f},80%,55%,.28);color:inherit;border-radius:.25em;padding:.1em .2em"
    return f'<mark title="{score:.2f}" style="{style}">'


def _without_overlaps(marks: list[_Mark], length: int) -> list[_Mark]:
    """Keeps the best of those that overlap, and returns them in order."""
    taken = bytearray(length)
    kept = []
    for mark in sorted(marks, key=lambda mark: -mark.score):
        if mark.end <= length and not any(taken[mark.start : mark.end]):
            taken[mark.start : mark.end] = b"\1" * (mark.end - mark.start)
            kept.append(mark)
    return sorted(kept)
