"""The typed events of a plan's scenes against the canon, with scene n as chapter n. They change no metric."""

import weakref
from collections.abc import Iterator, Mapping
from functools import cached_property

from readerloop import story as stories  # by module, so that its typed canon loads only for a plan with events
from readerloop.checks.plan.outcome import Outcome, Remark
from readerloop.checks.plan.plan import Part, Plan
from readerloop.core.errors import InputError
from readerloop.core.records import StoryEvent
from readerloop.core.text import fold


class EventConsistency:
    def __init__(self, story: stories.Story) -> None:
        self._story = weakref.ref(story)  # a compiled brief must not keep its story alive

    @cached_property
    def _canon(self) -> "stories.Canon":
        """Built only when a plan has events, which most have not."""
        from readerloop.checks.prose import canon_of

        return canon_of(self._story() or stories.Story())

    def __call__(self, plan: Plan) -> Outcome:
        return Outcome({}, list(self._remarks(plan)) if plan.events else [])

    def _remarks(self, plan: Plan) -> Iterator[Remark]:
        canon = self._canon
        for chapter, parts in plan.events.items():
            events, places = [], []
            for part in parts:
                try:
                    events.append(_event(part.value))
                    places.append(part)
                except InputError as error:
                    cause = f"This event was not checked: {error.cause}"
                    yield Remark("event-unreadable", "warning", part.keys, cause, error.mend)
            checked = stories.check_events(canon, events, chapter)
            canon = checked.canon
            yield from (_remark(violation, places[violation.index], chapter) for violation in checked.violations)


def _event(value: object) -> StoryEvent:
    """The event, in any letter case and without the keys that other pipelines add."""
    if isinstance(value, Mapping):
        fields = {name: item for key, item in value.items() if (name := fold(str(key))) in StoryEvent.model_fields}
        if isinstance(fields.get("kind"), str):
            fields["kind"] = fold(fields["kind"]).rstrip(".")
        return StoryEvent.parse(fields)
    return StoryEvent.parse(value)


def _remark(violation: "stories.Violation", part: Part, chapter: int) -> Remark:
    evidence = {
        "quote": violation.event.entity,
        "event": violation.event.model_dump(exclude_none=True),
        "chapter": chapter,
        "fact": None if violation.fact is None else str(violation.fact),
    }
    return Remark(violation.rule, violation.severity, part.keys, violation.message, "", evidence)
