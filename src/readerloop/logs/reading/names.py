"""Which of a file's columns is which of ours."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from readerloop.logs.log import AXIS, FEATURE, WANT
from readerloop.logs.reading.account import Account
from readerloop.records.errors import InputError, nearest, shown, unknown_name

GROUPS = ("arm", "scenario", "segment")
TEXTS = ("reader", *GROUPS, "item", "context")
FLAGS = ("continued", "commented", "reread", "fast_swipe")
PROBABILITIES = ("p_continue", "p_comment", "p_fast_swipe")
DWELLS = ("dwell_seconds", "predicted_dwell_seconds")
NESTED = {"axes": AXIS, "wants": WANT}
KNOWN = (
    *TEXTS, "chapter", "time", *FLAGS, "rating", *DWELLS, "words", "fatigue", *PROBABILITIES,
    *NESTED, "event_id", "comment",
)  # fmt: skip
IN_MS = {"dwell_ms": "dwell_seconds", "predicted_dwell_ms": "predicted_dwell_seconds"}
_PREFIXES = {AXIS: AXIS, FEATURE: FEATURE, WANT: WANT, "axes_": AXIS, "wants_": WANT}
_GAPS = re.compile(r"[\s_.:/#()\[\]\ufeff-]+")
_MS = re.compile(r"(^|_)(ms|msecs?|millis|millisec(ond)?s?)(_|$)")
_OTHER_WORDS = {
    "reader": "user userid uid customerid memberid visitorid",
    "chapter": "episode chapterid chapternumber chapterno",
    "time": "timestamp ts date datetime createdat eventtime timems",
    "arm": "variant group treatment bucket condition",
    "scenario": "story storyid book bookid series",
    "segment": "cohort",
    "rating": "stars score",
    "dwell_seconds": "dwell duration readtime timespent seconds",
    "words": "wordcount",
}
"""Only ever offered as hints."""


@dataclass(frozen=True)
class Column:
    ours: str
    theirs: str
    place: int
    in_ms: bool = False


def snake(name: str) -> str:
    """
    >>> snake(" Dwell (ms)"), snake("playTimeMs")
    ('dwell_ms', 'play_time_ms')
    """
    return _GAPS.sub("_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)).strip("_").lower()


def squashed(name: str) -> str:
    return _GAPS.sub("", name).lower()


_BY_SQUASHED = {squashed(name): name for name in (*KNOWN, *IN_MS)}


def _as_ours(name: str) -> str | None:
    for written, prefix in _PREFIXES.items():
        if snake(name).startswith(written):
            return prefix + snake(name).removeprefix(written)
    return _BY_SQUASHED.get(squashed(name))


def parse_options(options: Sequence[str]) -> dict[str, str]:
    """Our name to theirs, from `--column ours=theirs`."""
    mapped: dict[str, str] = {}
    for option in options:
        left, _, theirs = (part.strip() for part in option.partition("="))
        if not (left and theirs):
            raise InputError(f"--column {shown(option)} is not ours=theirs", mend="Write it as in reader=user_id")
        ours = _as_ours(left)
        if ours is None and _as_ours(theirs):
            raise InputError(f"--column {shown(option)} is reversed", mend=f"Write {shown(f'{theirs}={left}')}")
        if ours is None:
            raise unknown_name("log column", left, (*KNOWN, *IN_MS))
        if mapped.setdefault(ours, theirs) != theirs:
            raise InputError(f"--column names {shown(ours)} twice", mend="Keep one")
    return mapped


def match(names: list[str], mapped: dict[str, str], account: Account) -> list[Column]:
    """The columns to read. One that `--column` names is read only as it says."""
    asked = [_column(ours, names, _place(theirs, names)) for ours, theirs in mapped.items()]
    found = [
        _column(ours, names, place)
        for place, name in enumerate(names)
        if (ours := _as_ours(name)) and not any(place == c.place or IN_MS.get(ours, ours) == c.ours for c in asked)
    ]
    columns: dict[str, Column] = {}
    for column in asked + found:
        if (other := columns.setdefault(column.ours, column)) is not column:
            cause = f"columns {shown(other.theirs)} and {shown(column.theirs)} both stand for {shown(column.ours)}"
            raise InputError(cause, mend="Remove or rename one, or choose with --column")
    used = {column.place for column in columns.values()}
    ignored = [name for place, name in enumerate(names) if place not in used and name]
    hints = _hints(ignored, [name for name in KNOWN if name not in columns])
    for needed in (["reader"], ["chapter", "time"]):
        if not any(name in columns for name in needed):
            options = [hints[name] for name in needed if name in hints] or [f"--column {needed[0]}=NAME"]
            cause = f"there is no column {' or '.join(needed)} among {_listed(names)}"
            raise InputError(cause, mend=f"Name it, as in {options[0]}")
    account.facts |= {"columns": {ours: column.theirs for ours, column in columns.items()}, "ignored": ignored}
    if ignored:
        account.note("log-ignored", f"Ignored these columns: {_listed(ignored)}.")
    for ours, option in hints.items():
        account.note("log-column-hint", f"An ignored column looks like {ours}. If it is, add {option}.")
    return list(columns.values())


def _column(ours: str, names: list[str], place: int) -> Column:
    in_ms = ours in IN_MS or (ours in DWELLS and _MS.search(snake(names[place])) is not None)
    return Column(IN_MS.get(ours, ours), names[place], place, in_ms)


def _place(theirs: str, names: list[str]) -> int:
    places = [place for place, name in enumerate(names) if name == theirs]
    places = places or [place for place, name in enumerate(names) if squashed(name) == squashed(theirs)]
    if not places:
        raise unknown_name("column", theirs, [name if name.isprintable() else shown(name) for name in names])
    if len(places) > 1:
        raise InputError(f"{len(places)} columns are named {shown(theirs)}", mend="Rename all but one")
    return places[0]


def _hints(ignored: list[str], missing: list[str]) -> dict[str, str]:
    hints: dict[str, str] = {}
    for name in ignored:
        usual = [ours for ours in missing if squashed(name) in _OTHER_WORDS.get(ours, "").split()]
        guess = usual[0] if usual else nearest(snake(name).removeprefix("is_").removesuffix("_id"), missing, 0.8)
        if guess:
            option = f"{guess}={name}"
            hints.setdefault(guess, f"--column {option if name.isidentifier() else shown(option)}")
    return hints


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - 20} more" if len(names) > 20 else ""
    return ", ".join(map(shown, names[:20])) + more or "its columns"
