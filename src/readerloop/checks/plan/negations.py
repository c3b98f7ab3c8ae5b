"""M3: canon entries whose keywords the plan negates.

The plan is scanned once for negations, and the word after each is looked up in an index of the canon. Time therefore
grows with the plan plus the canon, not with their product.
"""

import re
from collections.abc import Iterator

from readerloop.checks.plan.absences import absent_names, denied_words
from readerloop.checks.plan.outcome import Measure, Outcome, Remark
from readerloop.checks.plan.plan import Passage, Plan
from readerloop.checks.plan.unread import NO_TEXT
from readerloop.checks.plan.waivers import Match, distinct, waived
from readerloop.checks.waivers import waivers_of
from readerloop.core.english import NEGATIONS, VERB_NEGATIONS, either
from readerloop.core.text import ENDINGS, fold, is_boundary, keywords, letters_at
from readerloop.story import CanonEntry, Story, Waiver

RULE = "canon-negated"
NEGATION = re.compile(f"{either(NEGATIONS)} ")
_SHORTEST_KEYWORD = 4
_LOOK_BACK = 80
_NEGATED_ALREADY = re.compile(rf"(?:\b{either(VERB_NEGATIONS)}|n't) (?:(?!and |but |or )\w+ ){{1,4}}$")
"""Before `without`: "They will not leave without Petra" affirms her."""
_SUBJECT = re.compile(r"(?<![\w'])(?<!of )(\w+) (?:is|was|has|had|does|did) $")


class CanonRespect:
    def __init__(self, story: Story, *, literal: bool) -> None:
        self._entries = story.canon
        self._waivers = [] if literal else waivers_of(story, RULE)
        self._literal = literal
        self._index: dict[str, list[int]] = {}
        self.remarks_on_story: list[Remark] = []
        absent = set() if literal else absent_names(story)
        self._people = {} if literal else _people(story)
        for number, entry in enumerate(self._entries):
            words = _searched_for(fold(entry.statement), literal) - absent
            if not words:
                self.remarks_on_story.append(_unsearchable(entry, number))
            for word in words:
                self._index.setdefault(word, []).append(number)
        self._lengths = sorted({len(word) for word in self._index})
        self._starts = {word[:_SHORTEST_KEYWORD] for word in self._index}

    def __call__(self, plan: Plan) -> Outcome:
        if reason := self._why_unchecked(plan):
            return Outcome({"canon_respect": Measure(1, 0, reason), "canon_violation_count": Measure(0, 0, reason)}, [])
        violated: set[int] = set()
        remarks: dict[object, Remark] = {}
        matches = (match for passage in plan.descriptions for match in self._matches(passage))
        for match, waiver in distinct(matches, self._waivers):
            keyword = match.passage.folded[slice(*match.core)].partition(" ")[2]
            for number in self._index[keyword]:
                if self._about_another(match, self._entries[number]):
                    continue
                remark = waived(self._remark(match, self._entries[number]), waiver)
                remarks.setdefault((match.passage.keys, match.start, number, waiver), remark)
                if waiver is None:
                    violated.add(number)
        n, count = len(self._entries), len(violated)
        measures = {"canon_respect": Measure((n - count) / n, n), "canon_violation_count": Measure(count, n)}
        return Outcome(measures, list(remarks.values()))

    def _why_unchecked(self, plan: Plan) -> str | None:
        if not self._index:
            return "no canon entry has a keyword to search for" if self._entries else "the brief has no canon"
        return None if plan.descriptions else NO_TEXT

    def _matches(self, passage: Passage) -> Iterator[Match]:
        text = passage.folded
        for negation in NEGATION.finditer(text):
            core, after = negation.span()
            if text[after : after + _SHORTEST_KEYWORD] not in self._starts:
                continue
            if self._literal:
                ends = (after + length for length in self._lengths if after + length <= len(text))
                yield from (Match(passage, core, end, (core, end)) for end in ends if text[after:end] in self._index)
            elif (start := _word_start(text, core)) is not None and not _cancelled(text, core):
                for keyword, end in _stems(text, after, self._lengths[-1]):
                    if keyword in self._index:
                        yield Match(passage, start, end, (core, after + len(keyword)))

    def _about_another(self, match: Match, entry: CanonEntry) -> bool:
        """That Petra is not dead says nothing against "Ivo is dead"."""
        subject = _SUBJECT.search(match.passage.folded, max(0, match.start - _LOOK_BACK), match.start)
        names = self._people.get(subject[1]) if subject else None
        words = re.findall(r"\w+", fold(entry.statement)) if names else []
        return bool(names and words[0] in self._people and names.isdisjoint(words))

    def _remark(self, match: Match, entry: CanonEntry) -> Remark:
        cause = f'"{match.text}" negates the canon entry "{entry.statement}", in "{match.quote}"'
        waive = "" if self._literal else f', or waive it with {{rule: {RULE}, match: "{match.text}", reason: ...}}'
        evidence = {"quote": match.quote, "match": match.text, "entry": entry.id, "statement": entry.statement}
        return Remark(RULE, "error", match.passage.keys, cause, f"Reword it to agree with the canon{waive}", evidence)


def fault_of(waiver: Waiver) -> tuple[str, str] | None:
    """Why a waiver of this rule can excuse nothing, and the mend."""
    if fold(waiver.rule) == RULE and not NEGATION.search(fold(waiver.match)):
        return "it holds no negation", 'Give the whole match, such as "not alone"'
    return None


def _people(story: Story) -> dict[str, set[str]]:
    """Each word that names a person, with all the words for that person."""
    subjects = (re.match(r"([A-Z]\w+) (?:is|was)\b", entry.statement) for entry in story.canon)
    people = {name: {name} for found in subjects if found for name in keywords(fold(found[1]))}
    for character in story.characters:
        known_as = keywords(fold(" ".join([character.name, *character.aliases])))
        people |= {name: known_as | people.get(name, set()) for name in known_as}
    return people


def _cancelled(text: str, negation: int) -> bool:
    before = max(0, negation - _LOOK_BACK)
    return text.startswith("without", negation) and bool(_NEGATED_ALREADY.search(text, before, negation))


def _unsearchable(entry: CanonEntry, number: int) -> Remark:
    cause = f'No plan can violate "{entry.statement}": it affirms no keyword of over 3 characters'
    mend = "Reword it, or state the fact under `characters`"
    return Remark("canon-unchecked", "note", ("canon", number), cause, mend, {"quote": entry.statement})


def _word_start(text: str, negation: int) -> int | None:
    """Where the negation's word starts, or `None` if it is only the tail of another word, as in `piano`."""
    if is_boundary(text, negation):
        return negation
    start = negation - len("can")
    return start if start >= 0 and text.startswith("cannot", start) and is_boundary(text, start) else None


def _stems(text: str, start: int, longest: int) -> Iterator[tuple[str, int]]:
    """The keywords that the whole word at `start` would match, each with the word's end."""
    word = letters_at(text, start, longest + max(map(len, ENDINGS)))
    end = start + len(word)
    if is_boundary(text, end):
        yield from ((word.removesuffix(ending), end) for ending in ENDINGS if word.endswith(ending))


def _searched_for(statement: str, literal: bool) -> set[str]:
    """An entry's long keywords, less those that it denies itself: a plan that says so too agrees with it."""
    words = {word for word in keywords(statement) if len(word) >= _SHORTEST_KEYWORD}
    if literal:
        return words
    denied = denied_words(statement)
    return words - {word.removesuffix(ending) for word in denied for ending in ENDINGS}
