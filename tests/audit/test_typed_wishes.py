"""The audit holds typed wishes to the live events, and asks nothing new of an app that was written without them."""

import pytest

from benchmarks.audit_apps import TYPED, right, typed
from readerloop import Feedback, run_audit
from readerloop.audit.history import Step, observing
from readerloop.audit.rules import ARRIVAL, ERASURE, EXPIRY, LEAK, ROLLBACK, SCAR, SCOPE, fates, live_events
from readerloop.testing import assert_history
from tests.audit.test_run import finding, rules

FAULTS = {
    "limit_survives_retraction": SCAR,
    "lift_survives_retraction": ROLLBACK,
    "limit_survives_erasure": ERASURE,
    "limit_leaks": LEAK,
    "limit_fades": ARRIVAL,
    "limit_crowded_out": ARRIVAL,
    "limit_ignores_scope": SCOPE,
    "limit_ignores_expiry": EXPIRY,
    "limit_before_story_lost": ARRIVAL,
}


def audit(app, **options):
    return run_audit(app, **{"settle": 0.01, "max_calls": 1500} | options)


def test_a_wish_past_its_own_expiry_leaves_the_rest_of_its_event_live():
    wishes = [{"kind": "limit", "subject": "eels", "expiry": 4}]
    said = observing(Feedback(event_id="e1", reader="ana", chapter=2, rating=5, wishes=wishes))
    during, after = ((said, Step("ask", "ana", chapter)) for chapter in (4, 5))
    assert (fates(during)[said], fates(after)[said]) == (None, EXPIRY)
    assert [(step.event.rating, step.event.wishes) for step in live_events(after)] == [(5, None)]


@pytest.mark.parametrize("name", TYPED)
def test_a_fault_in_limits_is_proved_under_its_rule(name):
    result = audit(TYPED[name], fail_fast=True)
    assert rules(result) | {ROLLBACK} == {FAULTS[name], ROLLBACK}
    steps = finding(result, FAULTS[name]).evidence["events"]
    assert len(steps) <= 6
    assert any("wishes" in step for step in steps)


@pytest.mark.parametrize("name", ["limit_fades", "limit_ignores_scope"])
def test_its_steps_fail_that_app_and_pass_the_right_one(name):
    steps = finding(audit(TYPED[name], fail_fast=True), FAULTS[name]).evidence["events"]
    assert_history(typed.Limits, steps, settle=0.01)
    with pytest.raises(AssertionError, match=FAULTS[name]):
        assert_history(TYPED[name], steps, settle=0.01)


class Strict(right.Notes):
    def observe(self, feedback):
        if feedback.wishes is not None or feedback.chapter < 1:
            raise ValueError("422")
        super().observe(feedback)


class FromChapterOne(right.Notes):
    def is_earlier(self, event, chapter):
        return 1 <= event.chapter < chapter


class CountsEvents(right.Notes):
    def prompt(self, reader, chapter, context):
        return f"{len(self.live(reader, chapter, context))} events. {super().prompt(reader, chapter, context)}"


class PastesEvents(FromChapterOne):
    def prompt(self, reader, chapter, context):
        return "\n".join(event.model_dump_json(exclude_none=True) for event in self.live(reader, chapter, context))


class OwnKeys(right.App):
    def state(self, reader, chapter, context):
        words = [right.words_of(event) for event in self.live(reader, chapter, context)]
        return {"preferences": self.levels(reader, chapter, context), "wishes": words, "wish": None}


@pytest.mark.parametrize("app", [typed.Limits, Strict, FromChapterOne, CountsEvents, PastesEvents, OwnKeys])
def test_a_right_app_passes_with_typed_wishes_or_without(app):
    result = audit(app)
    assert (result.passed, "refused-input" in rules(result, "warning")) == (True, False)
    if app is Strict:
        assert "chapter 0 or `wishes`" in finding(result, "refused-input").message


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_engine_passes(seed):
    assert [each.message for each in audit("engine", seed=seed).findings if each.severity != "note"] == []
