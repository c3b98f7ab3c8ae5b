"""The canon guard: what the outline may do in a chapter, and why a reader's request cannot be granted."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from threading import Lock
from typing import Any

from readerloop.checks.prose import canon_of
from readerloop.comments import Demand, Reading, Request
from readerloop.core.english import STOP_WORDS
from readerloop.core.records import Feedback, StoryEvent, Wish
from readerloop.core.text import find_phrase, fold
from readerloop.engine.model import reasons
from readerloop.engine.model.expiry import REFUSAL_CHAPTERS, last_chapter
from readerloop.story import Canon, Story, Violation, check_events
from readerloop.story.canon import Fact
from readerloop.story.outline import scene_events
from readerloop.story.vocabulary import KINSHIP, is_gone, term

_ADULT = 18
_KIN = {word for word, tie in KINSHIP.items() if tie != "spouse"}
_DEATH = re.compile(r"\b(?:dies?|dead|death|(?:kill|murder|drown|perish)(?:e?s|ed)?|executed|slain)\b")
_LOVE = re.compile(
    r"\b(?:lov(?:e|ers?)|kiss|marr[iy]|wed|roman[ct]|dat(?:es?|ing)\b|sex|seduc|sleeps?\b|naked|couple|hooks? up)"
)
_BANNED = "The story's constraints ban it."


@dataclass(frozen=True, slots=True)
class Refusable:
    """A demand on a character, or a banned word or topic that a comment brought up."""

    event_id: str
    scope: str | None
    last: int
    wish: Demand | str


@dataclass(frozen=True, slots=True)
class Outlined:
    """One chapter of the outline, held against the canon that the chapters before it left."""

    canon: Canon
    events: list[StoryEvent]
    refused: list[Violation]


class Guard:
    def __init__(self, story: Story) -> None:
        self.story = story
        self._banned = [*story.constraints.banned_topics, *story.constraints.banned_words]
        self._chapters: list[Outlined] = []
        self._next = canon_of(story)
        self._lock = Lock()
        self._names = self._next

    def outlined(self, chapter: int) -> Outlined:
        with self._lock:
            while len(self._chapters) < min(chapter, self.story.scene_count):
                number = len(self._chapters) + 1
                events = scene_events(self.story.scene(number) or {})
                check = check_events(self._next, events, number)
                refused = {each.index: each for each in check.violations if each.severity == "error"}
                kept = [event for index, event in enumerate(events) if index not in refused]
                self._chapters.append(Outlined(self._next, kept, list(refused.values())))
                self._next = check.canon
            return self._chapters[chapter - 1] if chapter <= len(self._chapters) else Outlined(self._next, [], [])

    def requests_in(self, event: Feedback, reading: Reading) -> list[Refusable]:
        wishes: list[Demand | str] = [*reading.demands, *self._banned_in(event.comment)]
        last = last_chapter(event.chapter, min(event.ttl_chapters or REFUSAL_CHAPTERS, REFUSAL_CHAPTERS))
        return [Refusable(event.event_id, event.scope, last, wish) for wish in wishes]

    def refusals(self, requests: list[Refusable], chapter: int, context: str | None) -> list[dict[str, Any]]:
        outlined = self.outlined(chapter)
        refusals = [
            _refusal(f"the outline's event for {each.event.entity}", _reason(each)) for each in outlined.refused
        ]
        for request in requests:
            if chapter <= request.last and request.scope in (None, context):
                wish = request.wish
                if isinstance(wish, str):
                    refusals.append(_refusal(wish, _BANNED, request.event_id))
                elif reason := self.status_objection(wish.entity, wish.status, chapter):
                    refusals.append(_refusal(f"{wish.entity} {wish.status}", reason, request.event_id))
        return refusals

    def named(self, name: str | None) -> str | None:
        """A character by the story's own name for them. Anything else stays as it is."""
        if not name:
            return None
        bearers = [] if name.islower() else self._bearers.get(fold(name), [])
        return self._names.resolve(name) or (bearers[0] if len(bearers) == 1 else name)

    def spellings(self, subject: str) -> list[str]:
        """The subject, and if it is a character, each other way in which prose may name them."""
        name = self.named(subject)
        aliases = [
            alias for person in self.story.characters if person.name == name for alias in (name, *person.aliases)
        ]
        parts = [word.capitalize() for word, bearers in self._bearers.items() if bearers == [name]]
        return list({fold(each): each for each in (subject, *aliases, *parts) if each and each != "I"}.values())

    def objection(self, wish: Request | Wish, chapter: int, comment: str | None = None) -> str | None:
        """What a reader who has read up to `chapter` is told, if the story forbids the wish that `comment` made.

        Nothing after that chapter decides it, and all that rests on canon has one wording, so neither gives a hint.
        """
        if wish.kind not in self.story.adapts:
            return reasons.not_taken(wish.kind)
        if wish.kind == "axis":
            spec = self.story.axis_specs.get(wish.subject or "")
            return reasons.NO_AXIS if spec is None else reasons.FIXED_AXIS if spec.min == spec.max else None
        return reasons.FORBIDDEN if self._forbids(wish, chapter, chapter + 1, comment) else None

    def allows(self, wish: Wish, chapter: int) -> bool:
        """Whether a wish that was granted may go into this chapter's plan."""
        return wish.kind in self.story.adapts and not self._forbids(wish, chapter, chapter)

    def status_objection(self, entity: str, status: str, chapter: int) -> str | None:
        """For the author: it may tell of any chapter."""
        event = StoryEvent(kind="status", entity=entity, value=status)
        for violation in check_events(self.outlined(chapter).canon, [event], chapter).violations:
            return _reason(violation)
        return None

    def _forbids(self, wish: Request | Wish, known: int, chapter: int, comment: str | None = None) -> bool:
        """In `chapter`, by the facts that hold in chapter `known`."""
        if wish.direction < 0 or wish.kind not in ("focus", "pairing", "plot"):
            return False
        words = [wish.subject, wish.detail, comment if wish.kind == "plot" else None]
        if any(map(self._banned_in, words)):
            return True
        canon = self.outlined(chapter).canon
        about = list(filter(None, (wish.subject, wish.detail)))
        names = about if wish.kind == "focus" else [name for each in about for name in self._names_in(each)]
        if any(self._is_gone(canon, name, known, chapter) for name in names):
            return True
        if names and wish.kind == "plot" and _DEATH.search(fold(wish.detail or "")):
            return True  # even a death that the outline has: to grant that one would foretell it
        said = " ".join(filter(None, words))
        if wish.kind != "pairing" and not _LOVE.search(fold(said)):
            return False
        if wish.kind == "pairing" and _KIN.intersection(re.findall(r"\w+", fold(said))):
            return True
        return self._forbids_romance([*names, *self._names_in(said)], canon, known)

    @staticmethod
    def _is_gone(canon: Canon, name: str, known: int, chapter: int) -> bool:
        return any(
            fact.since < chapter and fact.holds_in(known) and is_gone(term(fact.value))
            for fact in canon.history(name, "status")
        )

    def range_of(self, axis: str) -> str:
        spec = self.story.axis_specs[axis]
        return f"The story keeps {axis} between {spec.min:g} and {spec.max:g}."

    def _forbids_romance(self, names: list[str], canon: Canon, chapter: int) -> bool:
        romance = self.story.axis_specs.get("romance")
        if (romance and romance.max == 0) or self._banned_in("romance"):
            return True
        for fact in (fact for name in names for fact in canon.history(name, "attribute", "age")):
            if fact.holds_in(chapter) and fact.value.isdecimal() and int(fact.value) < _ADULT:
                return True
        ties = (canon.tie(one, other, chapter) for one, other in combinations(dict.fromkeys(names), 2))
        return any(tie != "spouse" for tie, _ in filter(None, ties))

    def _banned_in(self, text: str | None) -> list[str]:
        folded = fold(text) if text and self._banned else ""
        return [phrase for phrase in self._banned if folded and any(find_phrase(folded, fold(phrase)))]

    def _names_in(self, text: str | None) -> list[str]:
        words = re.findall(r"\w+", fold(text or ""))
        whole = self._names.resolve(text or "")
        return [whole] if whole else [each[0] for word in words if len(each := self._bearers.get(word, [])) == 1]

    @cached_property
    def _bearers(self) -> dict[str, list[str]]:
        """Each capitalised word of a name or an alias, to the characters who have it."""
        bearers: dict[str, list[str]] = {}
        for person in self.story.characters:
            words = re.findall(r"\w+", " ".join([person.name, *person.aliases]))
            for word in {fold(word) for word in words if not word.islower() or word == person.name} - STOP_WORDS:
                bearers.setdefault(word, []).append(person.name)
        return bearers


def _reason(violation: Violation) -> str:
    return "Neither canon nor the outline has it." if violation.fact is None else _against(violation.fact)


def _against(fact: Fact) -> str:
    """Without the fact's source, since a plan may be shown to people who should not see the server's paths."""
    return f"Canon forbids it: {fact.claim}" + (f" as of chapter {fact.since}." if fact.since else ".")


def _refusal(request: str, reason: str, *sources: str) -> dict[str, Any]:
    return {"request": request, "reason": reason, "sources": list(sources)}
