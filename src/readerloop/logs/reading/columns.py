"""Which of a file's columns is which of ours. A nested property is a column too, named `properties.chapter`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from readerloop.core.errors import InputError, nearest, shown, unknown_name
from readerloop.logs.log import AXIS, FEATURE, WANT, Provenance

GROUPS = ("arm", "scenario", "segment")
TEXTS = ("reader", "anonymous_id", *GROUPS, "book", "event", "item", "context")
FLAGS = ("continued", "commented", "reread", "fast_swipe")
PROBABILITIES = ("p_continue", "p_comment", "p_fast_swipe")
DWELLS = ("dwell_seconds", "predicted_dwell_seconds")
OBJECTS = {"axes": AXIS, "wants": WANT}
_IN_MS = {"dwell_ms": "dwell_seconds", "predicted_dwell_ms": "predicted_dwell_seconds"}
KNOWN = (
    *TEXTS, "chapter", "time", *FLAGS, "rating", *DWELLS, "words", "fatigue", *PROBABILITIES,
    *OBJECTS, "event_id", "comment", *_IN_MS,
)  # fmt: skip

_PREFIXES = {AXIS: AXIS, FEATURE: FEATURE, WANT: WANT, "axes_": AXIS, "wants_": WANT}
_GAPS = re.compile(r"[\s_.:/#$()\[\]\ufeff-]+")
_MS = re.compile(r"(^|_)(ms|msecs?|millis|millisec(ond)?s?)(_|$)")
_EVENT_PROPERTIES = re.compile(
    r"(event|custom)?(properties|props|params|parameters|payload|data|meta|metadata|attributes|details|extra)"
)
_USER_PROPERTIES = re.compile(r"(user|person)(properties|props|attributes)?|(context)?traits|(properties)?set(once)?")

BOOK_WORDS = (
    "book", "story", "novel", "fiction", "serial", "work", "series", "comic", "manga", "manhwa", "webtoon", "webcomic",
    "webnovel", "ebook", "audiobook", "fanfic", "fic", "tale",
)  # fmt: skip
_BOOKS = [word + part for word in BOOK_WORDS for part in ("id", "uuid", "key", "slug", "", "title", "name")]
_CONTENTS = [word + part for word in ("content", "publication") for part in ("id", "slug", "title", "name")]
_SYNONYMS = {"event": ["eventname", "eventtype"], "book": [*_BOOKS, "titleid", "isbn"]}
_EXPORTED = {
    "reader": ["personid", "distinctid", "userid", "readerid"],
    "anonymous_id": ["amplitudeid", "userpseudoid", "deviceid"],
    "chapter": ["chapternumber", "chapternum", "chapterno", "chapterindex"],
    "time": ["timestamp", "eventtime", "eventtimestamp"],
    "event_id": ["insertid", "messageid", "uuid"],
}
"""What analytics tools call them, the best first. Taken only in a log that names its events."""
_GUESSES = {"event": ["action", "activity", "type", "kind"], "book": [*_CONTENTS, "title", "slug"]}
"""Taken only if the values bear it out."""
_HINTS = {
    "reader": "user userid uid customerid memberid visitorid distinctid",
    "chapter": "episode episodenumber chapterid chapternumber chapterno chapterindex",
    "time": "timestamp ts date datetime createdat eventtime timems",
    "arm": "variant group treatment bucket condition",
    "segment": "cohort",
    "rating": "stars score",
    "dwell_seconds": "dwell duration readtime timespent seconds",
    "words": "wordcount",
}
_OTHER_NAMES = {
    *(name for table in (_SYNONYMS, _EXPORTED, _GUESSES) for names in table.values() for name in names),
    *" ".join(_HINTS.values()).split(),
}

Basis = Literal["option", "name", "guess", "values"]


@dataclass(frozen=True)
class MappedColumn:
    ours: str
    theirs: str
    place: int
    basis: Basis = "name"
    in_ms: bool = False


def snake(name: str) -> str:
    """
    >>> snake(" Dwell (ms)"), snake("playTimeMs")
    ('dwell_ms', 'play_time_ms')
    """
    return _GAPS.sub("_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)).strip("_").lower()


def squashed(name: str) -> str:
    return _GAPS.sub("", name).lower()


_BY_SQUASHED = {squashed(name): name for name in KNOWN}


def _as_ours(name: str) -> str | None:
    for written, prefix in _PREFIXES.items():
        if snake(name).startswith(written):
            return prefix + snake(name).removeprefix(written)
    return _BY_SQUASHED.get(squashed(name))


def _leaf(name: str) -> str:
    return squashed(name.rpartition(".")[2])


def option(ours: str, theirs: str) -> str:
    """The option as a user would type it."""
    return f"--column {ours}={theirs}" if re.fullmatch(r"[\w.]*", theirs) else f"--column {shown(f'{ours}={theirs}')}"


class ColumnMap:
    """The options `--column ours=theirs`, and the names that need none. With `ours=`, that column is not read."""

    def __init__(self, options: Sequence[str]) -> None:
        self.asked: dict[str, str] = {}
        for text in options:
            left, equals, theirs = (part.strip() for part in text.partition("="))
            if not (left and equals):
                raise InputError(f"--column {shown(text)} is not ours=theirs", mend="Write it as in reader=user_id")
            ours = _as_ours(left)
            if ours is None and _as_ours(theirs):
                raise InputError(f"--column {shown(text)} is reversed", mend=f"Write {shown(f'{theirs}={left}')}")
            if ours is None:
                raise unknown_name("log column", left, KNOWN)
            if self.asked.setdefault(ours, theirs) != theirs:
                raise InputError(f"--column names {shown(ours)} twice", mend="Keep one")
        self._named = {squashed(theirs) for theirs in self.asked.values() if theirs}
        self._parents = {squashed(theirs.rpartition(".")[0]) for theirs in self.asked.values() if "." in theirs}
        self._objects = {squashed(theirs): ours for ours, theirs in self.asked.items() if ours in OBJECTS}

    def may_read(self, name: str) -> bool:
        """Whether a column of this name could be read or suggested."""
        spellings = {squashed(name), _leaf(name)}
        return bool(spellings & _OTHER_NAMES or spellings & self._named or self._ours(self._bare(name)))

    def is_of_event(self, name: str) -> bool:
        """Whether it is one of an event's own properties, whose values may tell what its name does not."""
        bare = self._bare(name)
        return bare != name and "." not in bare and not _is_of_user(name)

    def must_be_object(self, name: str) -> bool:
        return self._ours(self._bare(name)) in OBJECTS

    def holds_properties(self, name: str) -> bool:
        """Whether the name alone is a reason to look inside the column."""
        plain = squashed(name)
        if self.must_be_object(name) or any(parent.startswith(plain) for parent in self._parents if plain):
            return True
        return bool(_EVENT_PROPERTIES.fullmatch(plain) or _USER_PROPERTIES.fullmatch(plain))

    def match(self, names: list[str], unread: list[str]) -> list[MappedColumn]:
        """The columns to read. `unread` are the nested properties of which only the name was kept."""
        columns = self._asked_for(names, unread)
        taken = {column.place for column in columns}
        closed = {_IN_MS.get(ours, ours) for ours in self.asked}
        free = {place: name for place, name in enumerate(names) if place not in taken}
        parents = {name.partition(".")[0] for name in names + unread if "." in name}
        for place, name in free.items():
            ours = self._ours(name)
            is_holder = name in parents and ours in ("context", "event", "book")
            if ours and _IN_MS.get(ours, ours) not in closed and not is_holder:
                columns.append(_column(ours, names, place, "name"))
        _check_single(columns)
        closed |= {column.ours for column in columns}
        shared = {c.place: c.theirs for c in columns if c.ours not in ("reader", "arm", "scenario", "chapter")}
        free = {place: name for place, name in free.items() if all(place != column.place for column in columns)}
        found = sorted(self._candidates(free, shared))
        has = closed.difference(ours for ours, theirs in self.asked.items() if not theirs)
        has |= {ours for rank, ours, _ in found if not rank[0]}
        for (is_guess, *_), ours, place in found:
            exported = _leaf(names[place]) in _EXPORTED.get(ours, ())
            needs = {"event"} if exported else set()
            needs |= {"chapter"} if (exported and ours == "time") or (is_guess and ours == "book") else set()
            if _IN_MS.get(ours, ours) not in closed and needs <= has:
                columns.append(_column(ours, names, place, "guess" if is_guess else "name"))
                closed.add(columns[-1].ours)
        columns = [column for column in columns if column.ours not in OBJECTS]
        _check_needed(columns, names, unread)
        return columns

    def _ours(self, name: str) -> str | None:
        parent, _, key = name.rpartition(".")
        if holder := self._objects.get(squashed(parent)) if parent else None:
            return OBJECTS[holder] + snake(key)
        return self._objects.get(squashed(name)) or _as_ours(name)

    def _bare(self, name: str) -> str:
        """Without the name of the object that holds an event's or a user's properties."""
        parent, dot, rest = name.partition(".")
        is_holder = _EVENT_PROPERTIES.fullmatch(squashed(parent)) or squashed(parent) in self._parents
        if _is_of_user(name):
            return name.rpartition(".")[2]
        return rest if dot and is_holder and squashed(parent) not in self._objects else name

    def _asked_for(self, names: list[str], unread: list[str]) -> list[MappedColumn]:
        parents = {squashed(name.rpartition(".")[0]) for name in names}
        return [
            _column(ours, names, _place(theirs, names, unread), "option")
            for ours, theirs in self.asked.items()
            if theirs and not (ours in OBJECTS and squashed(theirs) in parents)
        ]

    def _candidates(self, free: dict[int, str], shared: dict[int, str]) -> Iterator[tuple[tuple[int, ...], str, int]]:
        """Rank, our name and place. A guess ranks last, and a nested property after a column."""
        for place, name in (free | shared).items():
            bare = self._bare(name)
            depth = 2 if _is_of_user(name) else int(bare != name)
            readings = [(0, 0, ours)] if depth and (ours := self._ours(bare)) else []
            for is_guess, table in ((0, _SYNONYMS), (0, _EXPORTED), (1, _GUESSES)):
                for ours, spellings in table.items():
                    spelling = _leaf(name) if ours == "book" and _leaf(name) in _BOOKS else squashed(bare)
                    if spelling in spellings:
                        readings.append((is_guess, spellings.index(spelling) + 1, ours))
            for is_guess, order, ours in readings:
                is_available = place in free or (ours == "book" and not is_guess)
                if is_available and (depth < 2 or ours in ("arm", "segment")):
                    yield (is_guess, depth, order), ours, place


def _is_of_user(name: str) -> bool:
    return _USER_PROPERTIES.fullmatch(squashed(name.rpartition(".")[0])) is not None and _leaf(name) != "id"


def _column(ours: str, names: list[str], place: int, basis: Basis) -> MappedColumn:
    in_ms = ours in _IN_MS or (ours in DWELLS and _MS.search(snake(names[place])) is not None)
    return MappedColumn(_IN_MS.get(ours, ours), names[place], place, basis, in_ms)


def _place(theirs: str, names: list[str], unread: list[str]) -> int:
    places = [place for place, name in enumerate(names) if name == theirs]
    places = places or [place for place, name in enumerate(names) if squashed(name) == squashed(theirs)]
    places = places or [place for place, name in enumerate(names) if _leaf(name) == squashed(theirs)]
    if not places:
        raise unknown_name("column", theirs, [name if name.isprintable() else shown(name) for name in names + unread])
    if len(places) > 1:
        cause = f"{len(places)} columns are named {shown(theirs)}: {listed([names[place] for place in places])}"
        raise InputError(cause, mend="Give the full name of one, or rename the others")
    return places[0]


def _check_single(columns: list[MappedColumn]) -> None:
    first: dict[str, MappedColumn] = {}
    for column in columns:
        if (other := first.setdefault(column.ours, column)) is not column:
            cause = f"columns {shown(other.theirs)} and {shown(column.theirs)} both stand for {shown(column.ours)}"
            raise InputError(cause, mend="Remove or rename one, or choose with --column")


def unread_places(columns: list[MappedColumn], names: list[str], unread: list[str]) -> list[int]:
    parents = {name.rpartition(".")[0] for name in names + unread}
    used = {column.place for column in columns}
    return [place for place, name in enumerate(names) if place not in used and name not in parents and name]


def _ignored(columns: list[MappedColumn], names: list[str], unread: list[str]) -> list[str]:
    return [names[place] for place in unread_places(columns, names, unread)] + unread


def _check_needed(columns: list[MappedColumn], names: list[str], unread: list[str]) -> None:
    read = {column.ours for column in columns}
    for needed in (["reader", "anonymous_id"], ["chapter", "time"]):
        if not any(name in read for name in needed):
            hints = _hints(_ignored(columns, names, unread), read)
            options = [hints[name] for name in needed if name in hints] or [option(needed[0], "NAME")]
            missing = "reader" if "reader" in needed else "chapter or time"
            cause = f"there is no column {missing} among {listed(names + unread) or 'its columns'}"
            raise InputError(cause, mend=f"Name it, as in {options[0]}")


def report(columns: list[MappedColumn], names: list[str], unread: list[str], provenance: Provenance) -> None:
    read = {column.ours: column.theirs for column in columns}
    ignored = _ignored(columns, names, unread)
    provenance.facts |= {"columns": read, "ignored": ignored}
    renamed = [c for c in columns if c.basis == "name" and _as_ours(c.theirs) is None]
    if renamed:
        provenance.note("log-columns", f"Read {', '.join(f'{shown(c.theirs)} as {c.ours}' for c in renamed[:20])}.")
    if ignored:
        provenance.note("log-ignored", f"Ignored these columns: {listed(ignored)}.")
    for ours, hint in _hints(ignored, set(read)).items():
        provenance.note("log-column-hint", f"An ignored column looks like {ours}. If it is, add {hint}.")


def _hints(ignored: list[str], read: set[str]) -> dict[str, str]:
    missing = [name for name in KNOWN if name not in read and name not in _IN_MS]
    hints: dict[str, str] = {}
    for name in ignored:
        usual = [ours for ours in missing if _leaf(name) in _HINTS.get(ours, "").split()]
        guess = usual[0] if usual else nearest(snake(name).removeprefix("is_").removesuffix("_id"), missing, 0.8)
        if guess:
            hints.setdefault(guess, option(guess, name))
    return hints


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - 20:,} more" if len(names) > 20 else ""
    return ", ".join(map(shown, names[:20])) + more
