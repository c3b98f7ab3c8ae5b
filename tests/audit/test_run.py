import asyncio
import json
import random
import time
from collections import Counter

import pytest

from benchmarks.audit_apps import FAULTY, RIGHT, new, right
from readerloop import InputError, Story, run_audit
from readerloop.report import render
from readerloop.testing import assert_history

SCAR, LEAK = "behavioral_scar_rate", "contamination_leakage"
QUICK = {
    "rare_leak": LEAK,
    "warm_start": LEAK,
    "numeric_reader_ids": LEAK,
    "global_event_ids": LEAK,
    "counts_resends": "counted-twice",
    "one_retraction": SCAR,
    "stale_cache": SCAR,
    "retracts_whole_chapter": "rollback_success",
    "erasure_leaves_scoped": "erasure_success",
    "erasure_ignores_case": "erasure_success",
    "same_chapter": "expiry_success",
    "query_purges": "query-changes-state",
    "context_taken_for_scope": "feedback_arrival",
    "no_context_matches_all": "scope_containment",
    "scope_ignores_case": "scope_containment",
    "ratings_never_expire": "expiry_success",
    "overflow_survives": SCAR,
    "few_tombstones": SCAR,
    "hears_one_button": "feedback_arrival",
    "deaf_after_nine": "feedback_arrival",
    "first_context_only": "feedback_arrival",
}


def audit(app, story=None, **options):
    random.seed(0)  # some apps word their prompts at random, and an audit of those can miss by chance
    return run_audit(new(app) if app in RIGHT | FAULTY else app, story, **{"settle": 0.01} | options)


def rules(result, severity="error"):
    return {finding.rule for finding in result.findings if finding.severity == severity}


def finding(result, rule):
    return next(each for each in result.findings if each.rule == rule)


class Counting(right.Notes):
    calls: Counter

    def __init__(self, story):
        super().__init__(story)
        self.calls["build"] += 1
        self.events, self.retracted = self.server.events, self.server.retracted

    def __getattribute__(self, name):
        member = super().__getattribute__(name)
        if name not in ("observe", "retract", "forget", "prompt"):
            return member
        return lambda *arguments: (self.calls.update([name]), member(*arguments))[1]


def counting():
    return type("Counting", (Counting,), {"calls": Counter(), "server": right.Server()})


@pytest.mark.parametrize(("name", "rule"), QUICK.items())
def test_a_fault_is_proved_under_its_rule_in_a_short_history(name, rule):
    result = audit(name, fail_fast=True)
    assert rules(result) - {"rollback_success"} == {rule} - {"rollback_success"}
    assert len(finding(result, rule).evidence["events"]) <= 8
    assert (
        result.figure(rule).value not in (None, float(rule not in (SCAR, LEAK))) if "_" in rule else not result.passed
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", RIGHT)
def test_a_right_app_passes(name):
    result = audit(name, settle=0.3)
    assert not rules(result) - {"out-of-calls"}


@pytest.mark.parametrize("name", ["engine", "moving_average", "reminder"])
@pytest.mark.slow
def test_the_built_in_methods_pass_and_a_pass_says_what_it_covered(name):
    result = audit(name, max_calls=1500)
    assert result.passed
    rarest = finding(result, "coverage").evidence["rarest_fault_one_in"]
    answers = result.settings["coverage"]["answers"]
    assert len(rarest) == 5
    assert all((1 - 1 / one_in) ** answers[rule] <= 0.05 for rule, one_in in rarest.items())


def test_the_pasted_test_fails_until_the_app_is_fixed():
    result = audit("one_retraction", fail_fast=True)
    test = finding(result, SCAR).evidence["test"]
    assert f"\n{test}" in render(result, "text")
    scope = {"OneRetraction": new("one_retraction")}
    exec(test.replace("steps)", "steps, settle=0)"), scope)
    with pytest.raises(AssertionError, match="A retracted event still changes"):
        scope[f"test_{SCAR}"]()
    scope["OneRetraction"] = new("phrases")
    scope[f"test_{SCAR}"]()


@pytest.mark.parametrize("steps", [[], [{"call": "forget", "reader": "a"}], [{"call": "ask"}], [{"call": "look"}]])
def test_steps_that_cannot_be_read_are_refused(steps):
    with pytest.raises(InputError):
        assert_history("engine", steps)


@pytest.mark.parametrize("budget", [200, 333, 1000])
def test_the_budget_holds_and_a_shared_database_is_left_empty(budget):
    app = counting()
    result = audit(app, max_calls=budget)
    assert app.calls.total() == result.settings["calls"] <= budget
    assert not any(app.server.events.values())
    assert not any(app.server.retracted.values())


@pytest.mark.slow
def test_too_few_calls_decide_nothing_and_resuming_with_more_does(cli, tmp_path):
    run = tmp_path / "run"
    short = cli("audit", "reminder", "--max-calls", "200", "--out", run)
    assert (short.returncode, "--max-calls 3000, and add --resume" in " ".join(short.stdout.split())) == (2, True)
    said = []
    resumed = run_audit("reminder", max_calls=1500, out=run, resume=True, announce=said.append)
    assert resumed.passed
    assert int(said[-1].split()[0]) > 50
    with pytest.raises(InputError, match="saved with seed 0"):
        run_audit("reminder", seed=1, out=run, resume=True)


@pytest.mark.slow
def test_resuming_refuses_changed_code_even_in_the_app_that_an_adapter_wraps(tmp_path):
    (tmp_path / "wrapped.py").write_text("from readerloop import Engine\n")
    (tmp_path / "adapter.py").write_text("import wrapped\nclass Adapter(wrapped.Engine): pass\n")
    name = f"{tmp_path / 'adapter.py'}:Adapter"
    audit(name, max_calls=200, out=tmp_path / "run")
    (tmp_path / "wrapped.py").write_text("from readerloop import Engine  # edited\n")
    with pytest.raises(InputError, match="source has changed"):
        audit(name, max_calls=200, out=tmp_path / "run", resume=True)


@pytest.mark.slow
def test_a_failure_keeps_what_was_measured_and_is_printed_once(cli, tmp_path):
    (tmp_path / "app.py").write_text(
        "from itertools import count\nfrom readerloop import Engine\ncalls = count()\n"
        "class App(Engine):\n    def state(self, *query):\n        assert next(calls) < 60, 'worn out'\n"
        "        return super().state(*query)\n"
    )
    done = cli("audit", f"{tmp_path / 'app.py'}:App", "--out", tmp_path / "run")
    assert done.returncode == 2
    assert (done.stdout + done.stderr).count("worn out") == 1
    assert json.loads((tmp_path / "run" / "result.json").read_text())["settings"]["trials"] > 0


def test_an_app_that_hears_nothing_fails_until_it_is_given_its_own_wishes(tmp_path):
    class Recipes(right.App):
        def prompt(self, reader, chapter, context):
            said = " ".join(event.comment or "" for event in self.live(reader, chapter, context))
            return " ".join(dish for dish in ("soup", "pie", "curry") if dish in said)

    class KeepsRecipes(Recipes):
        def retract(self, reader, event_id):
            pass

    assert rules(audit(Recipes)) == {"feedback_arrival"}
    file = tmp_path / "wishes.txt"
    file.write_bytes("\ufeffMore soup\r\n\r\nA pie, s'il vous plaît\r\nI miss the curry {0}\r\n".encode())
    assert audit(Recipes, wishes=file, max_calls=1500).passed
    assert SCAR in rules(audit(KeepsRecipes, wishes=["More soup"], fail_fast=True))
    file.write_text("\n \n")
    with pytest.raises(InputError, match="is empty"):
        audit(Recipes, wishes=file)


@pytest.mark.parametrize(
    ("line", "warned"), [("- {text}", True), ("1. {text}", True), ("ch. {n}: {text}", False), ("[09:15] {text}", False)]
)
def test_opposite_wishes_need_a_way_to_tell_the_newer(line, warned):
    class App(right.App):
        def prompt(self, reader, chapter, context):
            said = [line.format(n=each.chapter, text=each.comment) for each in self.live(reader, chapter, context)]
            return "\n".join([f"Write chapter {chapter}.", *said])

    result = audit(App, max_calls=900)
    assert result.passed
    assert ("opposite-wishes" in rules(result, "warning")) == warned


@pytest.mark.parametrize("with_settle", [False, True])
@pytest.mark.slow
def test_async_members_may_write_through_a_task_of_their_own(with_settle):
    class App:
        def __init__(self, story):
            self.app, self.queue = right.Notes(story), asyncio.Queue()
            self.worker = asyncio.create_task(self.work())
            self.settle = self.queue.join if with_settle else None

        async def work(self):
            while job := await self.queue.get():
                await asyncio.sleep(0.0003)
                getattr(self.app, job[0])(*job[1:])
                self.queue.task_done()

        async def observe(self, feedback):
            self.queue.put_nowait(("observe", feedback))

        def retract(self, *event):
            self.queue.put_nowait(("retract", *event))

        async def prompt(self, *query):
            return self.app.prompt(*query)

    result = audit(App, max_calls=900, settle=0.2)
    assert result.passed
    assert ("delay" in rules(result, "note")) != with_settle


def test_an_audit_runs_inside_another_event_loop():
    async def main():
        return audit("async_notes", max_calls=700)

    assert asyncio.run(main()).passed


def test_an_id_that_an_app_refuses_is_left_out_with_a_warning():
    class App(right.Notes):
        def key(self, reader):
            if len(reader) > 64:
                raise ValueError("too long")
            return reader

    result = audit(App, max_calls=1500)
    assert result.passed
    assert "too long" in finding(result, "refused-input").message


def test_an_edit_to_the_shared_story_is_a_leak():
    class App(right.Notes):
        def observe(self, feedback):
            super().observe(feedback)
            self.story.contexts.append(str(feedback.wants))

    assert "the shared story" in finding(audit(App, max_calls=500), LEAK).message


def test_concurrency_changes_no_result():
    assert audit("residue", max_calls=700, concurrency=4).results == audit("residue", max_calls=700).results


@pytest.mark.parametrize("axes", [{"pace": 0.5}, {"pace": 1.0, "dread": 0.0}])
@pytest.mark.slow
def test_a_bare_story_gets_stand_in_contexts(axes):
    result = audit("engine", Story(axes=axes), max_calls=1200)
    assert result.passed
    assert "stand-ins" in rules(result, "note")


@pytest.mark.parametrize("name", ["hears_one_button", "deaf_after_nine", "overflow_survives"])
def test_the_steps_of_a_finding_fail_the_app_and_not_the_one_that_it_is_built_on(name):
    steps = next(each for each in audit(name, fail_fast=True).findings if each.severity == "error").evidence["events"]
    assert rules(audit(name, steps=steps)) - {"out-of-calls"}
    assert audit(FAULTY[name].__base__, steps=steps).passed


@pytest.mark.parametrize(("events", "budget", "rule"), [(90, 200, "out-of-calls"), (90, 3000, SCAR)])
def test_long_steps_are_played_or_decide_nothing(events, budget, rule):
    class App(right.StateLevels):
        def retract(self, reader, event_id):
            pass

    said = {"call": "observe", "reader": "a", "chapter": 1}
    steps = [said | {"event_id": f"e{n}", "wants": {"pace": 1 - 2 * (n % 2)}} for n in range(events)]
    steps += [{"call": "retract", "reader": "a", "event_id": "e1"}, {"call": "ask", "reader": "a", "chapter": 2}]
    assert rules(audit(App, steps=steps, max_calls=budget)) - {"rollback_success"} == {rule}


def test_every_own_wish_is_tried_where_the_calls_allow_and_the_rest_are_counted():
    class App(right.StateLevels):
        dragon = ""

        def observe(self, feedback):
            super().observe(feedback)
            self.dragon = feedback.comment if "dragon" in (feedback.comment or "") else self.dragon

        def prompt(self, reader, chapter, context):
            return f"Write. {self.dragon}"

    dull = [f"Nice scene number {n}" for n in range(199)]
    assert rules(audit(App, wishes=[*dull, "A dragon"], fail_fast=True)) == {LEAK}
    short = audit("notes", wishes=dull, max_calls=1000)
    tried = short.settings["coverage"]["own_wishes_tried"]
    assert f"Only {tried} of the 199" in finding(short, "wishes").message


@pytest.mark.parametrize("contexts", [[], ["town"], ["town", "ice"]])
def test_what_the_story_does_not_promise_may_be_refused(contexts):
    outline = {"arcs": [{"scenes": [{"objective": "Go on"}] * 6}]}
    story = Story(axes={"pace": 0.5, "dread": 0.5}, contexts=contexts, outline=outline)

    class App(right.Notes):
        def observe(self, feedback):
            assert len(feedback.comment or "") < 300
            super().observe(feedback)

        def prompt(self, reader, chapter, context):
            assert context in (None, *contexts)
            return story.scene(chapter)["objective"] + super().prompt(reader, chapter, context)

    class Scarred(App):
        def retract(self, reader, event_id):
            pass

    result = audit(App, story, max_calls=1500)
    refused = " ".join(each.message for each in result.findings if each.rule == "refused-input")
    assert result.passed
    assert all(words in refused for words in ("_at_night'", "a chapter past 6", "a comment of"))
    assert SCAR in rules(audit(Scarred, story, fail_fast=True))


def test_a_time_out_is_no_verdict_and_leaves_no_reader():
    class App(counting()):
        def notes(self, events):
            if events and self.calls["prompt"] > 40:
                time.sleep(5)
            return super().notes(events)

    result = audit(App, timeout=0.5)
    assert rules(result) == {"method-failed"}
    assert "failed the audit" not in render(result, "text")
    assert not any(App.server.events.values())


def test_an_interrupt_says_how_to_go_on_and_resuming_nothing_says_so(tmp_path):
    class App(right.Notes):
        def retract(self, reader, event_id):
            raise KeyboardInterrupt

    said = []
    with pytest.raises(KeyboardInterrupt):
        audit(App, out=tmp_path / "run", resume=True, announce=said.append)
    assert "starts afresh" in said[0]
    assert "--resume" in said[-1]


def test_a_prompt_has_no_trace_and_that_is_no_warning():
    assert rules(audit("notes", max_calls=900), "warning") == set()


@pytest.mark.parametrize("budget", [600, 1000, 1500])
def test_a_noisy_fault_never_passes_for_lack_of_calls(budget):
    class App(right.SmallJitter):
        def retract(self, reader, event_id):
            pass

    assert not audit(App, max_calls=budget, fail_fast=True).passed


def test_a_wish_that_is_crowded_out_is_not_said_to_have_expired():
    class App(right.Notes):
        def notes(self, events):
            return super().notes(events)[-2:]

    result = audit(App, fail_fast=True)
    assert rules(result) == {"feedback_arrival"}
    assert "pushed a live wish out" in finding(result, "feedback_arrival").message
