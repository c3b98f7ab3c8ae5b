"""A surname or a rank changes, or a name is spelled another way, and nothing shows a second person or a new name."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import chain

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.book_rules.concordance import NAME, Concordance, any_of, concordance_of
from readerloop.checks.prose.lexicon import KIN, TITLES, words
from readerloop.checks.prose.records import ProseProblem, Quote

_RUN = re.compile(rf"(?:(?:Mrs?|Ms|Dr|Prof)\.|{NAME.pattern})(?: {NAME.pattern})+")
_RANKS = words(
    "constable corporal sergeant inspector superintendent lieutenant captain major colonel general admiral commander"
)
_PLACES = words("""street road lane avenue square hall house farm park hill bay island river lake station hotel inn
    bridge court place manor church school company point valley mire moor tor yard arms castle harbour cottage""")
_RENAMED = re.compile(
    r"\b(?:marri\w+|marry|wed|wedding|husband|bride|divorc\w+|n[ée]e|maiden|alias|(?:re|nick)?nam(?:e|es|ed)|adopt\w+"
    r"|(?:call\w+|sign\w+) (?:him|her|my)self|known as|went by|passport|papers|disguis\w+|\w*spel[lt]\w*|namesake)\b"
)
_PROMOTED = re.compile(
    r"\b(?:promot\w+|demot\w+|rank|commission\w*|stripes?|pips|newly|made (?:him|her|a)|years later)\b"
)
_STRANGER = re.compile(
    rf"\b(?:{any_of(KIN)}|twins?|cousin|another|other|different|new|newcomer|stranger|introduced|relation|called"
    r"|neighbou?r\w*)\b"
)
_SOUNDS = [
    ("ph|v", "f"),
    ("ck|c|q", "k"),
    ("z", "s"),
    ("y", "i"),
    ("(?<=.)h", ""),
    (r"(.)\1", r"\1"),
    ("(?<=.)[aeiou]+(?=.)", "a"),
]
_PEOPLES = ("ian", "ish", "ese", "ards", "ical")
_GENERATIONS = words("junior senior jr sr younger elder")
_MOST_ALIKE = 8  # earlier names that a new one is compared with, for each way of being alike

_Drift = tuple[str, str, int, int, float]
"""The earlier name and the later one, their places, and the confidence."""


class _Names:
    def __init__(self, index: Concordance) -> None:
        self.index = index
        self.full: dict[tuple[str, str], int] = {}
        self.ranks: dict[tuple[str, str], int] = {}
        self.beside: dict[str, set[str]] = defaultdict(set)
        """The other parts of the full names that a word is in."""
        self.titles: dict[str, set[str]] = defaultdict(set)
        self.in_full: dict[str, int] = defaultdict(int)
        for character in sorted(set(index.cast.forms)):
            if len(parts := [part.capitalize() for part in character if part not in TITLES]) == 2:
                self.full[parts[0], parts[1]] = -1
        for at in index.having(index.names):
            for run in _RUN.finditer(text := index.text(at)):
                self._learn(at, NAME.findall(run[0]), text[: run.start()])

    def _learn(self, at: int, run: list[str], before: str) -> None:
        parts = [word for word in run if word in self.index.names and word.lower() not in _RANKS | _GENERATIONS]
        if not parts:
            return
        titles = [word.lower() for word in run if word.lower() in TITLES | _RANKS]
        self.titles[parts[-1]].update(titles)
        sentence = self.index.sentences[at]
        if titles and titles[-1] in _RANKS and sentence.real and " ".join(run) in sentence.narration:
            self.ranks.setdefault((titles[-1].capitalize(), parts[-1]), at)
        for part in parts if len(parts) > 1 else ():
            self.beside[part].update(set(parts) - {part})
            self.in_full[part] += 1
        is_person = run[-1].lower() not in _PLACES and not before.lower().endswith("the ")
        if len(parts) == 2 and is_person and self.full.get((parts[0], parts[1]), -1) < 0:
            self.full[parts[0], parts[1]] = at

    def are_two(self, old: str, new: str, at: int) -> bool:
        """Whether the names meet in a sentence or take turns, or the later one comes with an introduction."""
        index = self.index
        places = index.written.get(new, [])[:50]
        mark = re.compile(rf"\b{old}\b")
        if any(mark.search(index.text(each)) for each in places):
            return True
        turns = sum(any(mark.search(index.text(each + step)) for step in (-1, 1)) for each in places)
        introduced = re.search(
            rf"\b(?:[Aa]n?|[Tt]he) [\w -]+, (?:[A-Z]\w+ )?{new}\b|{new}(?:, who|(?:,| is) an?) ", index.text(at)
        )
        return turns > 1 or bool(introduced) or bool(_STRANGER.search(index.text(at).lower()))


def _likeness(old: str, new: str) -> float:
    return SequenceMatcher(None, old.lower(), new.lower()).ratio()


def _surnames(names: _Names) -> Iterator[_Drift]:
    index = names.index
    known: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for (first, last), at in sorted(names.full.items(), key=lambda item: index.cast.find(" ".join(item[0])) is None):
        earlier = known[first][:2]
        known[first].append((last, at))
        if len(earlier) != 1 or at < 0 or last.lower() in index.cast.words:
            continue
        old, since = earlier[0]
        is_alike = old[:3] == last[:3] or _likeness(old, last) >= 0.7
        goes_by_first = len(index.written[first]) > names.in_full[first] or len(index.written[last]) == 1
        is_taken = len(names.beside[last]) > 1 or index.written[last][0] < at
        if last.removesuffix("s") == old or is_taken or not (is_alike or goes_by_first) or names.are_two(old, last, at):
            continue
        if f"{first}s" not in index.written and not index.explains(_RENAMED, [first], min(since, at) - 1, at):
            yield f"{first} {old}", f"{first} {last}", since, at, 0.8 if is_alike else 0.5


def _ranks(names: _Names) -> Iterator[_Drift]:
    index = names.index
    known: dict[str, tuple[str, int]] = {}
    for (rank, name), at in names.ranks.items():
        old, since = known.setdefault(name, (rank, at))
        is_one_person = since < at and len(names.beside[name]) < 2 and not index.says(_STRANGER, at)
        if is_one_person and not index.explains(_PROMOTED, [name], since - 1, at):
            yield f"{old} {name}", f"{rank} {name}", since, at, 0.6


def _sound(name: str) -> str:
    sound = name.lower()
    for letters, said in _SOUNDS:
        sound = re.sub(letters, said, sound)
    return sound


def _keys(name: str, names: _Names) -> set[str]:
    """Two names that share a key differ by a letter, sound alike, or begin alike."""
    lower = name.lower()
    starts = {f"{lower[:2]} {word}" for word in names.beside[name] | names.titles[name]}
    return {
        lower,
        f"={_sound(name)}",
        f"{lower[:5]}-",
        *starts,
        *(lower[:at] + lower[at + 1 :] for at in range(len(lower))),
    }


def _is_respelling(old: str, new: str, names: _Names) -> bool:
    short, long = sorted((old, new), key=len)
    is_derived = long.startswith(short) and long[len(short) :] not in ("e", "h", short[-1])
    is_pet_name = new.endswith(("ie", "y")) and not old.endswith(("ie", "y", "i"))
    is_people = any(long.endswith(end) and not short.endswith(end[-2:]) for end in _PEOPLES)
    if is_derived or is_pet_name or is_people or (old[:-2] == new[:-2] and {old[-3:], new[-3:]} == {"man", "men"}):
        return False
    shared = (names.beside[old] | names.titles[old]) & (names.beside[new] | names.titles[new])
    if names.beside[old] and names.beside[new] and not shared:
        return False
    initials = {_sound(old)[0], _sound(new)[0]}
    are_first_names = any((old, word) in names.full and (new, word) in names.full for word in shared)
    if are_first_names and len(initials) > 1 and not initials <= set("aeiou"):  # Maren Holt and Karen Holt
        return False
    sexes = {names.index.sex_of(old), names.index.sex_of(new)}
    least = (0.45 if old[:4] == new[:4] else 0.6) if shared else 0.75 if old[0] == new[0] or len(short) > 5 else 1
    return (_likeness(old, new) >= least or (len(short) > 4 and _sound(old) == _sound(new))) and sexes != {
        "male",
        "female",
    }


def _spellings(names: _Names) -> Iterator[_Drift]:
    index = names.index
    places = {name: index.written[name][0] for name in index.names}
    places = {word.capitalize(): -1 for word in index.cast.words - TITLES} | places
    alike: dict[str, list[str]] = defaultdict(list)
    for new in sorted(places, key=lambda name: (name.lower() not in index.cast.words, places[name], name)):
        if not 3 <= len(new) <= 30:
            continue
        keys, at = _keys(new, names), places[new]
        earlier = sorted({old for key in keys for old in alike[key][:_MOST_ALIKE]})
        for key in keys:
            alike[key].append(new)
        for old in earlier if new.lower() not in index.cast.words else ():
            is_one_name = _is_respelling(old, new, names) and not names.are_two(old, new, at)
            if is_one_name and not index.says(_RENAMED, at - 1, at, at + 1):
                yield old, new, places[old], at, 0.7 if old.lower() in index.cast.words else 0.5
                break


def _check(book: Book) -> Iterator[ProseProblem]:
    index = concordance_of(book)
    names, reported = _Names(index), set()
    for old, new, since, at, confidence in chain(_surnames(names), _ranks(names), _spellings(names)):
        if (key := (at, new.split()[-1])) not in reported:
            reported.add(key)
            where = "the story file" if since < 0 else "another passage"
            message = f"{new} is {old} in {where}. Use one name, or put both in the story file if they are two."
            problem = index.warning("name-drift", message, at, max(since, 0), confidence)
            yield replace(problem, against=Quote(old)) if since < 0 else problem


RULE = BookRule(("name-drift",), _check)
