"""A story's brief, compiled into the rules that every plan is held against."""

import weakref
from collections.abc import Callable, Iterator

from readerloop.checks.plan import negations
from readerloop.checks.plan.constraints import TOPIC_RULE, WORD_RULE, Ban, ConstraintSatisfaction
from readerloop.checks.plan.emotions import EmotionAlignment
from readerloop.checks.plan.events import EventConsistency
from readerloop.checks.plan.outcome import Outcome, Remark
from readerloop.checks.plan.plan import Plan
from readerloop.checks.plan.prose import ProseConsistency
from readerloop.checks.plan.themes import ThemeCoverage, ThemeFidelity
from readerloop.checks.plan.unread import unread_text
from readerloop.checks.waivers import unknown_rules
from readerloop.core.results import ALL, Finding
from readerloop.story import Story
from readerloop.story.model import story_digest


class Brief:
    """`findings` are those about the story itself, which a run reports once."""

    def __init__(self, story: Story, *, literal: bool) -> None:
        self.story_digest = story_digest(story)
        limits = story.constraints
        canon = negations.CanonRespect(story, literal=literal)
        words = Ban(WORD_RULE, limits.banned_words, story, literal=literal)
        topics = Ban(TOPIC_RULE, limits.banned_topics, story, literal=literal)
        self.emotions = EmotionAlignment(story.emotion)
        self.rules: tuple[Callable[[Plan], Outcome], ...] = (
            unread_text,
            canon,
            EventConsistency(story),
            ProseConsistency(story, literal=literal),
            ConstraintSatisfaction(limits, words, topics),
            ThemeCoverage(story.themes),
            self.emotions,
            ThemeFidelity(story.themes),
        )
        remarks = [*([] if literal else _unusable_waivers(story)), *canon.remarks_on_story]
        self.findings: list[Finding] = [
            *(warning.model_copy(update={"subject": ALL}) for warning in story.warnings),
            *(remark.finding(ALL, story.path, story.line_of(*remark.keys)) for remark in remarks),
        ]


_compiled: dict[tuple[int, bool], Brief] = {}


def compiled(story: Story, *, literal: bool) -> Brief:
    """The brief, kept as long as this very story lives. An equal story may come from another file, with other lines."""
    key = (id(story), literal)
    if key not in _compiled:
        _compiled[key] = Brief(story, literal=literal)
        weakref.finalize(story, _compiled.pop, key, None)
    return _compiled[key]


def _unusable_waivers(story: Story) -> Iterator[Remark]:
    faults = {index: (f'there is no rule "{waiver.rule}"', error.mend) for index, waiver, error in unknown_rules(story)}
    for index, waiver in enumerate(story.waivers):
        if fault := faults.get(index) or negations.fault_of(waiver):
            why, mend = fault
            cause = f'The waiver of "{waiver.match}" has no effect: {why}'
            yield Remark("waiver-unusable", "warning", ("waivers", index), cause, mend, {"quote": waiver.match})
