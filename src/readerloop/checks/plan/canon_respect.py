"""M3: canon entries whose keywords the plan negates.

The plan is scanned once for negations, and the word after each is looked up in an index of the canon. Time therefore
grows with the plan plus the canon, not with their product.

A plan that negates what canon says is not there agrees with it: "They sail without Mara" with "Mara is dead", and
"She has no compass" with "Mara does not own a compass".
"""

import re
from collections.abc import Iterable, Iterator

from readerloop.checks.plan.plan import Plan, PlanText
from readerloop.checks.plan.rule import NO_TEXT, Match, Measure, Remark, RuleResult, component, distinct, waived
from readerloop.checks.waivers import waivers_of
from readerloop.core.declaration import Declaration
from readerloop.core.english import DENIALS, NEGATIONS, VERB_NEGATIONS, either
from readerloop.core.text import ENDINGS, fold, is_boundary, keywords, letters_at
from readerloop.story import CanonEntry, Story, Waiver
from readerloop.story.vocabulary import DEAD, DESTROYED, term

COMPONENT = component(
    "M3",
    0.25,
    name="canon_respect",
    meaning="How much of the canon the plan leaves unnegated",
    formula="1 - violated entries / entries",
    notes=(
        "An entry is violated when a description holds not, no, never, without or impossible, a space, and one of "
        "the entry's keywords longer than 3 characters.",
        "1 with no canon. It finds explicit negations only.",
    ),
)
VIOLATION_COUNT = Declaration(
    name="canon_violation_count",
    meaning="Canon entries that the plan negates",
    formula="violated entries, each counted once",
    range=(0, None),
    direction="lower",
    notes=("Above 0 the plan fails, whatever its score.",),
)

RULE = "canon-negated"
_NEGATION = re.compile(f"{either(NEGATIONS)} ")
_SHORTEST_KEYWORD = 4
_LOOK_BACK = 80
_NEGATED_ALREADY = re.compile(rf"(?:\b{either(VERB_NEGATIONS)}|n't) (?:(?!and |but |or )\w+ ){{1,4}}$")
"""Before `without`: "They will not leave without Petra" affirms her."""
_SUBJECT = re.compile(r"(?<![\w'])(?<!of )(\w+) (?:is|was|has|had|does|did) $")

# What canon says is not there
_GONE = "|".join(
    [
        *sorted(DEAD | DESTROYED),
        "gone|missing|absent|away|lost|left|leaves|departed|fled|flees|vanished|vanishes|disappeared|disappears",
        "drowned|drowns|perished|hanged|assassinated|exiled|banished|imprisoned|in exile|in prison|in jail",
        "captured|kidnapped|abducted|marooned|stranded|deserted|abandoned|(?:stays|stayed|remains|remained) behind",
        "stolen|sold|broken|shattered|burned|burnt|razed|ruined|collapsed|wrecked|sunk|sank|sinks|extinct",
        "banned|forbidden|outlawed|abolished|impossible|run out|ran out|dried up|no more",
    ]
)
_THERE = "exists?|existed|alive|living|lives|here|there|aboard|present|returns?|returned|survived?|c[oa]mes? back"
_NOT = rf"(?:\b{either(DENIALS)}\b|n't\b)"
_TAKEN = (
    r"\b(?:lost|loses|lacks?|lacked|killed|kills|murdered|slew|destroyed|destroys|burned|burnt|broke|sank|sold|stole"
    r"|abandoned|banned|bans|forbids|forbade|outlawed|exiled|banished|gave away|gave up|out of|(?:death|loss) of"
    r"|the late|the dead)\b"
)
_PHRASE_END = r"\b(?:in|on|at|to|from|with|by|for|since|until|after|before|during|when|who|which|that|and|is|was)\b"
_CIRCUMSTANCE = (
    r"\b(?:and|now|already|again|forever|long|last|yesterday|there|here|down|away|up|overboard|under|near|beneath|off"
    r"|into|as|through|across|over|without|somewhere|anymore|(?:[\w-]+ ){1,3}(?:ago|earlier|before)|\w+ly)\b"
)
_OBJECT = rf" (?!{_PHRASE_END}|{_CIRCUMSTANCE})\w"
"""After "lost" or "sold", an object is what is gone, and the subject is not."""
_LEFT_PLACE = (
    r"(?:left|leaves|fled|flees|deserted|abandoned) (?:the |her |his |their )?"
    r"(?:city|town|village|home|country|kingdom|island|ship|crew|camp|court|castle|company|party|group)\b"
)

_CLAUSE_END = re.compile(r"[.;:!?]|\b(?:but|because|although|though|while|so)\b")
_DENIAL = re.compile(_NOT)
_IS_GONE = re.compile(rf"\b(?:(?:{_GONE})\b(?!{_OBJECT})|{_LEFT_PLACE})|{_NOT}(?: \w+)? (?:{_THERE})\b")
_DENIED = re.compile(rf"(?:{_NOT}|{_TAKEN})(?: to\b)?(?=(.*?)(?:,|{_PHRASE_END}|$))")
_OWNER = re.compile(r"\w+'s\b")
_LONGEST_CLAUSE = 400
_PRESENT = {"", "alive", "active", "well", "present"}


class CanonRespect:
    def __init__(self, story: Story, *, literal: bool) -> None:
        self._entries = story.canon
        self._waivers = [] if literal else waivers_of(story, RULE)
        self._literal = literal
        self._index: dict[str, list[int]] = {}
        self.remarks_on_story: list[Remark] = []
        absent = set() if literal else _absent_names(story)
        self._people = {} if literal else _people(story)
        for number, entry in enumerate(self._entries):
            words = _searched_for(fold(entry.statement), literal) - absent
            if not words:
                self.remarks_on_story.append(_unsearchable(entry, number))
            for word in words:
                self._index.setdefault(word, []).append(number)
        self._lengths = sorted({len(word) for word in self._index})
        self._starts = {word[:_SHORTEST_KEYWORD] for word in self._index}

    def __call__(self, plan: Plan) -> RuleResult:
        if reason := self._why_unchecked(plan):
            return RuleResult(
                {"canon_respect": Measure(1, 0, reason), "canon_violation_count": Measure(0, 0, reason)}, []
            )
        violated: set[int] = set()
        remarks: dict[object, Remark] = {}
        negating = [passage for passage in plan.descriptions if _NEGATION.search(passage.folded)]
        matches = (match for passage in negating for match in self._matches(passage))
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
        return RuleResult(measures, list(remarks.values()))

    def _why_unchecked(self, plan: Plan) -> str | None:
        if not self._index:
            return "no canon entry has a keyword to search for" if self._entries else "the brief has no canon"
        return None if plan.descriptions else NO_TEXT

    def _matches(self, passage: PlanText) -> Iterator[Match]:
        text = passage.folded
        for negation in _NEGATION.finditer(text):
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
    if fold(waiver.rule) == RULE and not _NEGATION.search(fold(waiver.match)):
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
    denied = _denied_words(statement)
    return words - {word.removesuffix(ending) for word in denied for ending in ENDINGS}


def _denied_words(statement: str) -> set[str]:
    """The keywords that a folded sentence negates, or says are gone.

    >>> sorted(_denied_words("the bridge was burned in winter")), sorted(_denied_words("mara does not own a compass"))
    (['bridge'], ['compass'])
    """
    denied = [found[1] for clause in _clauses(statement) for found in _DENIED.finditer(clause)]
    return _heads([*denied, *_gone(statement)])


def _absent_names(story: Story) -> set[str]:
    """The keywords that name someone dead or away. To be without them goes against no entry at all."""
    names: set[str] = set()
    for entry in story.canon:
        capitalised = (fold(word) for word in re.findall(r"\w+", entry.statement) if word[0].isupper())
        names |= _heads(_gone(fold(entry.statement))).intersection(capitalised)
    for character in story.characters:
        known_as = keywords(fold(" ".join([character.name, *character.aliases])))
        if term(character.status or "") not in _PRESENT or keywords(fold(character.name)) <= names:
            names |= known_as
    return names


def _gone(statement: str) -> Iterator[str]:
    """The subject of each clause that says it is gone."""
    for clause in _clauses(statement):
        found = _IS_GONE.search(clause)
        if found and not _DENIAL.search(clause, 0, found.start()):
            yield clause[: found.start()]


def _clauses(statement: str) -> list[str]:
    return [clause[:_LONGEST_CLAUSE] for clause in _CLAUSE_END.split(statement)]


def _heads(phrases: Iterable[str]) -> set[str]:
    """Without owners: that Mara's father is dead says nothing of Mara."""
    return {word for phrase in phrases for word in keywords(_OWNER.sub(" ", phrase))}
