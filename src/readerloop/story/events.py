"""Holding the events of one chapter's plan against canon."""

from collections.abc import Sequence
from dataclasses import dataclass

from readerloop.core.records import StoryEvent
from readerloop.core.results import Severity
from readerloop.story.canon import Canon, Fact, fact_in
from readerloop.story.vocabulary import KINSHIP, LASTING, ONE_ONLY, PASSING, POWERS, is_gone, term

CONTRADICTION = "contradiction_rate"
UNSUPPORTED = "unsupported_major_fact_rate"
RETCON = "invalid_retcon_rate"
STATUS = "entity_status_error_rate"
RATES = (CONTRADICTION, UNSUPPORTED, RETCON, STATUS)

_DECLARE = "If the change is meant, declare it with `revises`."
RULES: dict[str, tuple[str, Severity, str]] = {
    "acts-against-status": (STATUS, "error", "Leave the act out, or declare a return first with `revises`."),
    "canon-contradicted": (CONTRADICTION, "error", _DECLARE),
    "undeclared-retcon": (RETCON, "error", _DECLARE),
    "unsupported-major-fact": (UNSUPPORTED, "warning", "Add it to the story's characters or to the outline's events."),
    "unknown-entity": (UNSUPPORTED, "warning", "Add the name to the story's characters, or as an alias."),
}


@dataclass(frozen=True, slots=True)
class Violation:
    """An event that canon refuses. `fact` is what it breaks, if it breaks one."""

    rate: str
    rule: str
    severity: Severity
    message: str
    event: StoryEvent
    index: int
    fact: Fact | None = None


@dataclass(frozen=True, slots=True)
class EventCheck:
    """What was refused, how many claims were checked for each of `RATES`, and the canon after what was accepted."""

    violations: list[Violation]
    claims: dict[str, int]
    canon: Canon


def check_events(canon: Canon, events: Sequence[StoryEvent], chapter: int) -> EventCheck:
    """Hold a chapter's events, in order, against `canon`. An event gives at most one violation, and then no fact.

    >>> from readerloop.story import Story
    >>> canon = Canon.from_story(Story(characters=[{"name": "Tobias", "status": "dead", "since": 3}]))
    >>> acts = [StoryEvent(kind="acts", entity="Tobias")]
    >>> [len(check_events(canon, acts, chapter).violations) for chapter in (3, 4)]
    [0, 1]
    """
    if not events:
        return EventCheck([], dict.fromkeys(RATES, 0), canon)
    judge = _Judge(canon, chapter)
    violations = []
    for index, event in enumerate(events):
        if refusal := judge.refusal(event):
            rule, problem, fact = refusal
            rate, severity, mend = RULES[rule]
            message = f"In chapter {chapter} {problem}{f', but {fact}' if fact else ''}. {mend}"
            violations.append(Violation(rate, rule, severity, message, event, index, fact))
    return EventCheck(violations, judge.claims, judge.canon.finished())


_Refusal = tuple[str, str, Fact | None] | None  # the rule, what the event says, and the fact that it breaks


class _Judge:
    """Counts each claim under the rate that it could fail, and adds to canon what passes."""

    def __init__(self, canon: Canon, chapter: int) -> None:
        self.canon = canon.draft()
        self.chapter = chapter
        self.claims = dict.fromkeys(RATES, 0)

    def refusal(self, event: StoryEvent) -> _Refusal:
        if not self.canon.knows(event.entity):
            self.claims[UNSUPPORTED] += 1
            return "unknown-entity", f"{event.entity} appears, whom neither canon nor the outline knows", None
        if event.kind == "acts":
            self.claims[STATUS] += 1
            gone = self.canon.gone(event.entity, self.chapter)
            return ("acts-against-status", f"{event.entity} acts", gone) if gone else None
        fact = fact_in(event, self.chapter)
        if fact is None:
            return None
        return (
            self._status(fact, is_revision(event)) if fact.kind == "status" else self._trait(fact, is_revision(event))
        )

    def _status(self, fact: Fact, revises: bool) -> _Refusal:
        history = self.canon.history(fact.entity, "status")
        end = next((old for old in history if old.holds_in(self.chapter) and is_gone(term(old.value))), None)
        if is_gone(term(fact.value)):
            if end:
                return self._agrees()
            fated = next((old for old in history if old.since > self.chapter and is_gone(term(old.value))), None)
            if fated:
                return self._changes(fact, [fated], revises)
            return self._major(fact, replacing=True, declared=revises and bool(history))
        if end and (revises or end.since < self.chapter):
            return self._changes(fact, [end], revises, rule="undeclared-retcon")
        if any(old.holds_in(self.chapter) and term(old.value) == term(fact.value) for old in history):
            return self._agrees()
        if not end:  # in the chapter of a death, any other status comes before it
            self.canon.add(fact, replacing=True)
        return None

    def _trait(self, fact: Fact, revises: bool) -> _Refusal:
        key, value = term(fact.key), self.canon.compared(fact)
        held = [old for old in self.canon.history(fact.entity, fact.kind, key) if old.holds_in(self.chapter)]
        if any(self.canon.compared(old) == value for old in held):
            return None if key in PASSING else self._agrees()
        if fact.kind == "relation" and key in KINSHIP:
            return self._kinship(fact, held if key in ONE_ONLY else [], revises)
        if key in POWERS:
            return self._major(fact, replacing=False, declared=revises and bool(held))
        fixed = [old for old in held if key in LASTING or (old.authored and key not in PASSING)]
        if fixed and not _is_birthday(fixed[-1], fact):
            return self._changes(fact, fixed, revises)
        self.canon.add(fact, replacing=True)
        return None

    def _kinship(self, fact: Fact, rivals: list[Fact], revises: bool) -> _Refusal:
        tie, wanted = self.canon.tie(fact.entity, fact.value, self.chapter), KINSHIP[term(fact.key)]
        if wanted == "spouse":  # one may marry a cousin, or marry again after a death
            rivals = [old for old in rivals if not self.canon.gone(old.value, self.chapter)]
        if tie and tie[0] != wanted and {tie[0], wanted} != {"spouse", "cousin"}:
            rivals = [*rivals, tie[1]]
        if rivals:
            return self._changes(fact, rivals, revises)
        if tie and tie[0] == wanted:
            return self._agrees()
        return self._major(fact, replacing=False, declared=False)

    def _agrees(self) -> _Refusal:
        self.claims[CONTRADICTION] += 1
        return None

    def _changes(self, fact: Fact, broken: list[Fact], revises: bool, rule: str | None = None) -> _Refusal:
        """Going against the story file is a contradiction, and going against an earlier chapter is a retcon."""
        if not revises:
            rule = rule or ("canon-contradicted" if broken[0].authored else "undeclared-retcon")
            self.claims[RULES[rule][0]] += 1
            return rule, fact.claim, broken[0]
        self.claims[RETCON] += 1
        for old in broken:
            self.canon.end(old, self.chapter)
        self.canon.add(fact, replacing=fact.kind == "status")
        return None

    def _major(self, fact: Fact, *, replacing: bool, declared: bool) -> _Refusal:
        self.claims[RETCON if declared else UNSUPPORTED] += 1
        if not declared and not self.canon.supports(fact):
            return "unsupported-major-fact", f"{fact.claim}, which neither canon nor the outline supports", None
        self.canon.add(fact, replacing=replacing)
        return None


def is_revision(event: StoryEvent) -> bool:
    """`revises` is true, or text that names the fact or gives the reason."""
    return term(event.revises) not in ("", "false", "no") if isinstance(event.revises, str) else bool(event.revises)


def _is_birthday(old: Fact, new: Fact) -> bool:
    are_ages = term(new.key) == "age" and all(fact.value.isdecimal() and len(fact.value) < 9 for fact in (old, new))
    return are_ages and int(new.value) == int(old.value) + 1
