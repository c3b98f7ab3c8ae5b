"""A story's brief, compiled into the rules that every plan is held against."""

import weakref
from collections.abc import Callable, Iterator

from readerloop.checks.plan import canon_respect
from readerloop.checks.plan.constraint_satisfaction import ConstraintSatisfaction
from readerloop.checks.plan.continuity import EventConsistency, ProseConsistency
from readerloop.checks.plan.emotion_alignment import EmotionAlignment
from readerloop.checks.plan.empty_scenes import EmptyScenes
from readerloop.checks.plan.plan import Plan
from readerloop.checks.plan.reading import unread_text
from readerloop.checks.plan.rule import Remark, RuleResult
from readerloop.checks.plan.theme_coverage import ThemeCoverage
from readerloop.checks.plan.theme_fidelity import ThemeFidelity
from readerloop.checks.waivers import unknown_rules
from readerloop.core.results import ALL, Finding
from readerloop.story import Story
from readerloop.story.model import story_digest


class Brief:
    """`findings` are those about the story itself, which a run reports once."""

    def __init__(self, story: Story, *, literal: bool) -> None:
        self.story_digest = story_digest(story)
        canon = canon_respect.CanonRespect(story, literal=literal)
        self.emotions = EmotionAlignment(story.emotion)
        self.empty_scenes = EmptyScenes(story)
        self.rules: tuple[Callable[[Plan], RuleResult], ...] = (
            unread_text,
            canon,
            EventConsistency(story),
            ProseConsistency(story, literal=literal),
            ConstraintSatisfaction(story, literal=literal),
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
        if fault := faults.get(index) or canon_respect.fault_of(waiver):
            why, mend = fault
            cause = f'The waiver of "{waiver.match}" has no effect: {why}'
            yield Remark("waiver-unusable", "warning", ("waivers", index), cause, mend, {"quote": waiver.match})
