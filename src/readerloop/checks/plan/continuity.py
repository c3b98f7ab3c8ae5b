"""A plan's typed events and its scenes' text against the canon, with scene n as chapter n. They change no metric."""

import weakref
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from readerloop import story as stories  # by module, so that its typed canon loads only for a plan with events
from readerloop.checks.plan.plan import Plan
from readerloop.checks.plan.rule import Remark, RuleResult, waived
from readerloop.core.errors import InputError
from readerloop.core.files.validation import KeyPath
from readerloop.core.records import StoryEvent
from readerloop.core.text import fold
from readerloop.story import Story

_EVENT_FIELDS = frozenset(StoryEvent.model_fields)


class EventConsistency:
    def __init__(self, story: stories.Story) -> None:
        self._story = weakref.ref(story)  # a compiled brief must not keep its story alive

    @cached_property
    def _canon(self) -> "stories.Canon":
        """Built only when a plan has events, which most have not."""
        from readerloop.checks.prose import canon_of

        return canon_of(self._story() or stories.Story())

    def __call__(self, plan: Plan) -> RuleResult:
        return RuleResult({}, list(self._remarks(plan)) if plan.events else [])

    def _remarks(self, plan: Plan) -> Iterator[Remark]:
        canon = self._canon
        for chapter, written in plan.events.items():
            events, places = [], []
            for keys, value in written.items():
                try:
                    events.append(_event(value))
                    places.append(keys)
                except InputError as error:
                    cause = f"This event was not checked: {error.cause}"
                    yield Remark("event-unreadable", "warning", keys, cause, error.mend)
            checked = stories.check_events(canon, events, chapter)
            canon = checked.canon
            yield from (_remark(violation, places[violation.index], chapter) for violation in checked.violations)


def _event(value: object) -> StoryEvent:
    """The event, in any letter case and without the keys that other pipelines add."""
    if isinstance(value, Mapping):
        fields: dict[str, Any] = {}
        for key, item in value.items():
            if (name := fold(str(key))) in _EVENT_FIELDS and fields.setdefault(name, item) != item:
                raise InputError(f"{name} is given in two spellings, with different values", mend="Keep one")
        if isinstance(fields.get("kind"), str):
            fields["kind"] = fold(fields["kind"]).rstrip(".")
        return StoryEvent.parse(fields)
    return StoryEvent.parse(value)


def _remark(violation: "stories.Violation", keys: KeyPath, chapter: int) -> Remark:
    evidence = {
        "quote": violation.event.entity,
        "event": violation.event.model_dump(exclude_none=True),
        "chapter": chapter,
        "fact": None if violation.fact is None else str(violation.fact),
    }
    return Remark(violation.rule, violation.severity, keys, violation.message, "", evidence)


class ProseConsistency:
    def __init__(self, story: Story, *, literal: bool) -> None:
        self._story = weakref.ref(story)  # a compiled brief must not keep its story alive
        self._literal = literal

    def __call__(self, plan: Plan) -> RuleResult:
        story = self._story()
        return RuleResult({}, list(self._remarks(story, plan)) if story and (story.characters or story.canon) else [])

    def _remarks(self, story: Story, plan: Plan) -> Iterator[Remark]:
        from readerloop.checks.prose import check_passages, waiver_for  # only a story with facts loads the rules

        passages = [(scene, passage) for scene, texts in enumerate(plan.scene_texts, 1) for passage in texts]
        for index, problem in check_passages(story, [(scene, passage.written) for scene, passage in passages]):
            scene, passage = passages[index]
            fact = problem.against and problem.against.text
            evidence = {"quote": problem.quote.text, "chapter": scene, "fact": fact, "confidence": problem.confidence}
            cause = f'In scene {scene}, "{problem.quote.text}" goes against "{fact}"'
            remark = Remark(problem.rule, problem.severity, passage.keys, cause, problem.message, evidence)
            yield waived(remark, None if self._literal else waiver_for(story, problem))
