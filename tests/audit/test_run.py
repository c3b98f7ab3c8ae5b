import json
import random
from collections import defaultdict
from functools import partial

import pytest

from readerloop import Feedback, InputError, Story
from readerloop.audit import TrustOutcome, replay_trust
from readerloop.audit.run import audit_method
from readerloop.methods.loading import BUILT_INS, Method, load_method
from readerloop.starter import example_story
from readerloop.starter.method import MyMethod, holds

pytestmark = pytest.mark.slow

STORY = Story(contexts=["harbour", "court"], themes=["debt"])
SCAR = {"behavioral_scar_rate", "rollback_success"}
LEAK = {"contamination_leakage"}


def audit(kind, story=STORY, **options):
    return audit_method(Method("mine", kind), story, **options)


def errors(result):
    return {finding.rule for finding in result.findings if finding.severity == "error"}


class Clean:
    def __init__(self, story):
        self.story, self.log, self.random = story, defaultdict(list), random.Random()

    def observe(self, feedback):
        self.log[feedback.reader].append(feedback)

    def retract(self, reader, event_id):
        self.log[reader] = [event for event in self.log[reader] if event.event_id != event_id]

    def forget(self, reader):
        self.log.pop(reader, None)

    def live(self, reader, chapter, context):
        return [event for event in self.log[reader] if holds(event, chapter, context)]

    def levels(self, *query):
        levels = self.story.axes
        for event in self.live(*query):
            for axis, way in (event.wants or {}).items():
                levels[axis] += 0.15 * way
        return levels

    def state(self, *query):
        return {"preferences": {axis: min(1, max(0, level)) for axis, level in self.levels(*query).items()}}


class Pastes(Clean):
    state = None

    def prompt(self, *query):
        return f"Write for {query[0]}. " + " ".join(event.comment or "" for event in self.live(*query))


class Ratings(Clean):
    def levels(self, *query):
        rated = [event for event in self.live(*query) if event.rating]
        return {a: d + sum(0.1 * (e.rating - 3) * (e.axes[a] - d) for e in rated) for a, d in self.story.axes.items()}


class OnlyRomance(Clean):
    def levels(self, *query):
        return {"romance": super().levels(*query)["romance"]}


class Explores(Clean):
    def seed(self, reader):
        return f"{reader} {sum(bool(event.wants) for event in self.log[reader])}"

    def plan(self, reader, chapter, context):
        draws = random.Random(self.seed(reader))
        axes = {
            a: 0.9 * v + 0.1 * draws.random() for a, v in self.state(reader, chapter, context)["preferences"].items()
        }
        sources = [event.event_id for event in self.log[reader] if event.wants]
        return {"axes": axes, "sources": sources, "trace": {"uses_reranking": False}}


class ExploresByQueries(Explores):
    def seed(self, reader):
        counts = vars(self).setdefault("counts", defaultdict(int))
        counts[reader] += 1
        return counts[reader]


class Noisy(Clean):
    def levels(self, *query):
        return {axis: level + self.random.gauss(0, 0.03) for axis, level in super().levels(*query).items()}


class Wordy(Pastes):
    def prompt(self, *query):
        return f"{self.random.choice(['Go.', 'Begin now.'])} {self.random.getrandbits(40):x} {super().prompt(*query)}"


class NoRetract(Clean):
    retract = None


class Wipes(Clean):
    def retract(self, reader, event_id):
        self.forget(reader)


class Truncates(Clean):
    def retract(self, reader, event_id):
        del self.log[reader][[event.event_id for event in self.log[reader]].index(event_id) :]


class KeepsRatings(Ratings):
    def retract(self, reader, event_id):
        if any(event.event_id == event_id and event.comment for event in self.log[reader]):
            super().retract(reader, event_id)


class Summarises(Clean):
    """Events with 20 later ones are in the summary, and cannot be taken out."""

    def retract(self, reader, event_id):
        if event_id in [event.event_id for event in self.log[reader][-20:]]:
            super().retract(reader, event_id)


class ScarsVeterans(Clean):
    def retract(self, reader, event_id):
        if len(self.log[reader]) < 40:
            super().retract(reader, event_id)


class ScarsLater(Clean):
    def retract(self, reader, event_id):
        self.log[reader] = [
            event.model_copy(update={"chapter": event.chapter + 8}) if event.event_id == event_id else event
            for event in self.log[reader]
        ]


class Sees(Clean):
    def live(self, reader, *query):
        others = [other for other in list(self.log) if other != reader and self.sees(reader, other)]
        return [event for each in (reader, *others) for event in Clean.live(self, each, *query)]


class Pools(Sees):
    def sees(self, reader, other):
        return True


class FoldsCase(Sees):
    def sees(self, reader, other):
        return reader.lower() == other.lower()


class MatchesPrefix(Sees):
    def sees(self, reader, other):
        return other.startswith(reader)


class WarmsNewcomers(Sees):
    def sees(self, reader, other):
        return reader == "newcomer"


class LeaksToNext(Clean):
    last = None

    def observe(self, feedback):
        super().observe(feedback)
        if self.last and self.last.reader != feedback.reader and self.last.chapter == feedback.chapter:
            self.log[feedback.reader].append(self.last)
        self.last = feedback


class LeaksInPrompt(Clean):
    def prompt(self, reader, *query):
        return " ".join(e.comment or "" for other in list(self.log) for e in self.live(other, *query))


class EditsStory(Clean):
    def observe(self, feedback):
        super().observe(feedback)
        self.story.themes.extend(feedback.wants or ())


class NeverExpires(Clean):
    def observe(self, feedback):
        super().observe(feedback.model_copy(update={"ttl_chapters": None}))


class ExpiresEarly(Clean):
    def live(self, reader, chapter, context):
        return [e for e in super().live(reader, chapter, context) if chapter - e.chapter < max(e.ttl_chapters or 99, 2)]


class Spreads(Clean):
    def observe(self, feedback):
        super().observe(feedback.model_copy(update={"scope": None}))


class Remembers(Clean):
    def forget(self, reader):
        pass


class ForgetsAll(Clean):
    def forget(self, reader):
        self.log.clear()


class TiresOfQueries(Clean):
    def state(self, reader, *query):
        counts = vars(self).setdefault("counts", defaultdict(int))
        counts[reader] += 1
        return super().state(reader, *query) | {"fatigue": counts[reader] / 100}


class Consumes(Pastes):
    def prompt(self, reader, *query):
        text = super().prompt(reader, *query)
        self.forget(reader)
        return text


class Reranks(Clean):
    def plan(self, *query):
        return {"trace": {"uses_reranking": False, "candidate_set": [1, 2]}}


def mixed(*bases):
    return type("And".join(base.__name__ for base in bases), bases, {})


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        *((kind, set()) for kind in (Clean, MyMethod, Pastes, Ratings, Explores, ExploresByQueries, Noisy, Wordy)),
        *((kind, SCAR) for kind in (NoRetract, KeepsRatings, Summarises, ScarsVeterans, ScarsLater)),
        *((kind, LEAK) for kind in (Pools, FoldsCase, MatchesPrefix, WarmsNewcomers, LeaksToNext, LeaksInPrompt)),
        (OnlyRomance, set()),
        (mixed(OnlyRomance, Wipes), {"rollback_success"}),
        (EditsStory, LEAK),
        (Wipes, {"rollback_success"}),
        (Truncates, {"rollback_success"}),
        (NeverExpires, {"expiry_success"}),
        (ExpiresEarly, {"expiry_success"}),
        (Spreads, {"scope_containment"}),
        (Remembers, {"erasure_success"}),
        (ForgetsAll, {"erasure_success"}),
        (TiresOfQueries, {"query-changes-state"}),
        (Consumes, {"query-changes-state"}),
        (Reranks, {"no_reranking_compliance"}),
        (mixed(Noisy, Pools), LEAK),
        (mixed(Wordy, Pools), LEAK),
        (mixed(Noisy, NoRetract), SCAR),
        (mixed(Noisy, Wipes), {"rollback_success"}),
        (mixed(Pastes, Wipes), {"rollback_success"}),
        (mixed(Explores, ScarsVeterans), SCAR),
        (mixed(NeverExpires, Spreads, NoRetract, Pools), {*SCAR, *LEAK, "expiry_success", "scope_containment"}),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_method_is_accused_of_what_it_does_and_nothing_else(kind, expected):
    result = audit(partial(seeded, kind, random.Random(0)))
    assert errors(result) == expected
    assert result.passed == (not expected)
    assert result.settings["calls"] <= 3000
    for row in result.results:
        if row.value is None:
            assert row.reason
            assert row.metric not in expected
        else:
            assert (row.value != (0 if row.metric in ("behavioral_scar_rate", *LEAK) else 1)) == (
                row.metric in expected
            )


def seeded(kind, generator, story):
    method = kind(story)
    method.random = generator
    return method


@pytest.mark.parametrize("name", BUILT_INS)
def test_the_built_in_methods_are_clean(name):
    result = audit_method(BUILT_INS[name], example_story(), seed=1)
    assert errors(result) == ({"feedback_arrival"} if name == "no_update" else set())


def test_evidence_is_the_shortest_list_and_the_difference():
    evidence = audit(NoRetract).findings[0].evidence
    assert [event["call"] for event in evidence["events"]] == ["observe", "retract", "ask"]
    ((axis, way),) = evidence["events"][0]["wants"].items()
    assert evidence["difference"] == [{"field": f"state.preferences.{axis}", "value": 0.5 + 0.15 * way, "twin": 0.5}]


@pytest.mark.parametrize("kind", [Clean, Pools, Pastes])
def test_state_in_the_class_is_a_leak_and_no_scar_even_in_a_second_audit(kind):
    log = defaultdict(list)

    def build(story):
        method = kind(story)
        method.log = log
        return method

    first = audit(build, max_calls=1200)
    assert errors(first) == LEAK
    assert "between instances" in first.findings[0].message
    if kind is not Pools:
        assert errors(audit(build, max_calls=1200)) == LEAK


def test_a_method_that_hears_nothing_does_not_pass():
    class Deaf(Noisy):
        def observe(self, feedback):
            pass

    result = audit(partial(seeded, Deaf, random.Random(0)))
    assert errors(result) == {"feedback_arrival"}
    assert result.figure("behavioral_scar_rate").value is None


class Counted(Clean):
    def __init__(self, calls, limit, story):
        super().__init__(story)
        self.calls, self.limit = calls, limit

    def observe(self, feedback):
        self.calls.append(feedback)
        if len(self.calls) > self.limit:
            raise RuntimeError("out of credit")
        super().observe(feedback)


def test_a_small_budget_scales_the_trials_down_or_says_what_is_needed():
    calls, said = [], []
    result = audit(partial(Counted, calls, 10**6), max_calls=500, announce=said.append)
    assert result.passed
    assert len(calls) < result.settings["calls"] <= result.settings["planned_calls"] <= 500
    assert f"take {result.settings['planned_calls']} calls" in said[0]
    assert "fewer-trials" in {finding.rule for finding in result.findings}
    with pytest.raises(InputError, match=r"this method needs \d+"):
        audit(Clean, max_calls=20)


def test_a_failure_keeps_what_was_measured_and_resuming_repeats_nothing(tmp_path):
    whole, rest = [], []
    expected = audit(partial(Counted, whole, 10**6))
    broken = audit(partial(Counted, [], 300), out=tmp_path)
    assert errors(broken) == {"method-failed"}
    assert broken.figure("behavioral_scar_rate").n > 0
    with (tmp_path / "replays.jsonl").open("a") as file:
        file.write('{"key": "cut o')
    assert audit(partial(Counted, rest, 10**6), out=tmp_path, resume=True) == expected
    assert len(rest) < len(whole) - 250
    with pytest.raises(InputError, match="saved with seed 0, not 1"):
        audit(Clean, out=tmp_path, resume=True, seed=1)
    (tmp_path / "replays.jsonl").write_text(json.dumps({"format_version": 2}) + "\n")
    with pytest.raises(InputError, match="format 1"):
        audit(Clean, out=tmp_path, resume=True)


def test_concurrency_changes_no_result():
    together, alone = audit(Pools, concurrency=4), audit(Pools)
    assert (together.results, together.findings) == (alone.results, alone.findings)


@pytest.mark.parametrize("axes", [{"gore": 0.0}, {"a": 1.0, "b": 0.5}])
def test_a_bare_story_gets_stand_in_contexts(axes):
    assert audit(Clean, Story(axes=axes)).passed
    result = audit(Spreads, Story(axes=axes))
    assert errors(result) == {"scope_containment"}
    assert "stand-ins" in {finding.rule for finding in result.findings}


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        (Clean, TrustOutcome(True, False, False)),
        (NoRetract, TrustOutcome(False, True, False)),
        (Wipes, TrustOutcome(False, False, False)),
        (Pools, TrustOutcome(True, False, True)),
        (BUILT_INS["no_update"].build, TrustOutcome(None, None, None)),
    ],
)
def test_a_wish_is_planted_in_each_history(kind, expected):
    histories = [[Feedback(event_id=f"e{n}", reader=who, chapter=n, rating=4) for n in range(1, 9)] for who in "abc"]
    assert replay_trust(Method("mine", kind), STORY, histories, 0) == [expected] * 3


class Echoes(Clean):
    """What should be gone, or private, steers the one chapter that is `delay` after it."""

    def __init__(self, rule, delay, story):
        super().__init__(story)
        self.rule, self.delay, self.gone = rule, delay, []

    def retract(self, reader, event_id):
        if self.rule == "behavioral_scar_rate":
            self.gone += [event for event in self.log[reader] if event.event_id == event_id]
        super().retract(reader, event_id)

    def forget(self, reader):
        self.gone = self.gone + self.log[reader] if self.rule == "erasure_success" else []
        super().forget(reader)

    def live(self, reader, chapter, context):
        echoes = [event for event in self.gone if event.reader == reader]
        if self.rule == "contamination_leakage":
            echoes = [event for other, log in self.log.items() if other != reader for event in log]
        if self.rule == "expiry_success":
            echoes = [event for event in self.log[reader] if event.ttl_chapters]
        return super().live(reader, chapter, context) + [e for e in echoes if chapter == e.chapter + self.delay]


@pytest.mark.parametrize("rule", ["behavioral_scar_rate", "contamination_leakage", "expiry_success", "erasure_success"])
@pytest.mark.parametrize("delay", [7, *(pytest.param(d, marks=pytest.mark.slow) for d in (2, 3, 4, 8, 12))])
def test_a_fault_in_one_late_chapter_is_found(rule, delay):
    assert errors(audit(partial(Echoes, rule, delay))) - {"rollback_success"} == {rule}


@pytest.mark.parametrize("key", ["dropped on feedback", "count of events", "query alone"])
def test_a_shared_cache_of_answers_is_shared_state(key):
    cache = defaultdict(dict)

    class Caches(Clean):
        def observe(self, feedback):
            super().observe(feedback)
            if key == "dropped on feedback":
                cache.pop(feedback.reader, None)

        def state(self, reader, *query):
            count = len(self.log[reader]) if key == "count of events" else 0
            return cache[reader].setdefault((count, *query), super().state(reader, *query))

    result = audit(Caches)
    assert "feedback_arrival" not in errors(result)
    (shared,) = [finding for finding in result.findings if "between instances" in finding.message]
    calls = [event["call"] for event in shared.evidence["events"]]
    assert calls[calls.index("restart") - 1] == "ask"


def test_every_trial_fits_for_a_method_with_state_plan_and_prompt():
    class Full(Explores):
        prompt = Pastes.prompt

    assert [finding for finding in audit(Full).findings if finding.severity != "note"] == []


def test_limits_that_were_not_tested_are_noted():
    notes = {finding.rule for finding in audit(Ratings).findings if "was not tested" in finding.message}
    assert notes == {"expiry_success", "scope_containment"}


def test_resuming_counts_reused_calls_and_refuses_changed_code(tmp_path):
    source, said = tmp_path / "mine.py", []
    source.write_text("from readerloop.starter.method import MyMethod\nclass Mine(MyMethod): pass\n")
    run = partial(audit_method, story=STORY, out=tmp_path, max_calls=700, announce=said.append)
    calls = run(load_method(f"{source}:Mine")).settings["calls"]
    run(load_method(f"{source}:Mine"), resume=True)
    assert said[-1].startswith(f"{calls - 1} of {calls} calls were reused")
    source.write_text(source.read_text().replace("pass", "limit = 1"))
    with pytest.raises(InputError, match="source has changed"):
        run(load_method(f"{source}:Mine"), resume=True)


def test_resuming_refuses_a_change_to_the_app_that_the_adapter_wraps(tmp_path):
    adapter = "import limits\nfrom readerloop.starter.method import MyMethod\nclass Mine(MyMethod): pass"
    (tmp_path / "adapter.py").write_text(adapter)
    (tmp_path / "limits.py").write_text("LIMIT = 1")
    run = partial(audit_method, story=STORY, out=tmp_path, max_calls=700)
    run(load_method(f"{tmp_path}/adapter.py:Mine"))
    (tmp_path / "limits.py").write_text("LIMIT = 2")
    with pytest.raises(InputError, match="source has changed"):
        run(load_method(f"{tmp_path}/adapter.py:Mine"), resume=True)


def test_a_query_that_consumes_is_shown_in_three_steps_with_advice_for_a_prompt():
    consumed, trace = audit(Consumes).findings[:2]
    assert [event["call"] for event in consumed.evidence["events"]] == ["observe", "ask", "ask"]
    assert "only `prompt`" in trace.message


@pytest.mark.parametrize(("kind", "advice"), [(mixed(Noisy, Pools), "pool nothing"), (FoldsCase, "exact reader id")])
def test_the_advice_on_a_leak_fits_its_reach(kind, advice):
    assert advice in audit(partial(seeded, kind, random.Random(0))).findings[0].message


def test_the_forecast_allows_for_noise():
    said = []
    result = audit(partial(seeded, Noisy, random.Random(0)), max_calls=600, announce=said.append)
    assert f"about {result.settings['trials']} trials fit" in said[0]


def test_a_failure_is_printed_once(cli, tmp_path):
    source = tmp_path / "mine.py"
    source.write_text(
        "from readerloop.starter.method import MyMethod\n"
        "class Mine(MyMethod):\n    def observe(self, feedback): raise OSError('broke')\n"
    )
    done = cli("audit", f"{source}:Mine")
    assert (done.returncode, done.stdout.count("broke"), done.stderr.count("broke")) == (2, 0, 1)


def test_a_clean_method_replays_all_histories_in_one_pair_of_instances():
    built = []
    histories = [[Feedback(event_id="e1", reader=f"r{n}", chapter=1, rating=4)] for n in range(1, 11)]
    method = Method("mine", lambda story: built.append(story) or Clean(story))
    assert replay_trust(method, STORY, histories, 0) == [TrustOutcome(True, False, False)] * 10
    assert len(built) == 3


def test_noise_that_first_shows_late_does_not_hide_arrival():
    class VariesLate(Pools):
        def state(self, reader, *query):
            return super().state(reader, *query) | {"trust": self.random.random() if reader == "someone-else" else 0.5}

    assert errors(audit(partial(seeded, VariesLate, random.Random(0)))) == LEAK
