"""A reader's typed wishes as lines of the brief, within a size. Of their words, only subjects are in it, quoted."""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

from readerloop.core.records import Wish
from readerloop.core.text import printable

LIMIT_ROOM, WISH_ROOM = 8000, 2000
"""Characters of the brief. The first is enough for about 450 limits."""

_FORMS = {
    "length": ("Keep the chapter shorter than usual.", "Make the chapter longer than usual."),
    "cliffhangers": ("End at a point of rest, with no cliffhanger.", "End on a cliffhanger."),
    "recaps": ("Do not recap earlier chapters.", "Open with a brief reminder of where things stand."),
    "viewpoints": ("Stay in one point of view.", "Use more than one point of view."),
    "variety": ("Keep to the last chapter's tone and shape.", "Make this chapter unlike the last in tone and shape."),
}
_LINES = {
    "focus": ("Spend less of the page on {}.", "Spend more of the page on {}."),
    "pairing": ("Write no romance {}.", "Let a romance grow {}."),
    "plot": ("Avoid this turn of events: {}.", "If canon allows it and it has not yet happened, work toward: {}."),
}


class WishLines(NamedTuple):
    limits: list[tuple[Wish, str]]
    others: list[tuple[Wish, str]]
    left_out: list[Wish]


def wish_lines(wishes: Sequence[Wish], is_at_stake: Callable[[Wish], bool]) -> WishLines:
    """`wishes` has the newest first. Where limits do not all fit, those at stake in the chapter go before them."""
    limits = [(wish, _quoted(wish.subject)) for wish in wishes if wish.kind == "limit"]
    if _fitting(limits, LIMIT_ROOM) < len(limits):
        limits.sort(key=lambda pair: not is_at_stake(pair[0]))
    others = [(wish, _line(wish)) for wish in wishes if wish.kind not in ("limit", "axis")]
    others.sort(key=lambda pair: pair[0].kind != "form")  # at most five, so that they are never crowded out
    first, second = _fitting(limits, LIMIT_ROOM), _fitting(others, WISH_ROOM)
    return WishLines(limits[:first], others[:second], [wish for wish, _ in (*limits[first:], *others[second:])])


def _fitting(lines: list[tuple[Wish, str]], room: int) -> int:
    for count, (_, line) in enumerate(lines):
        room -= len(line) + len("\n- ")
        if room < 0:
            return count
    return len(lines)


def _line(wish: Wish) -> str:
    if wish.kind == "form":
        return _FORMS[wish.subject or ""][wish.direction > 0]
    subject = _quoted(wish.subject or wish.detail)
    if wish.kind == "pairing":
        subject = f"between {_quoted(wish.detail)} and {subject}" if wish.detail else f"with {subject}"
    return _LINES[wish.kind][wish.direction > 0].format(subject)


def _quoted(subject: str | None) -> str:
    return printable(json.dumps(subject, ensure_ascii=False))
