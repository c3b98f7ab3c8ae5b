"""Worked cases, and properties that hold for every plan."""

import json
import math
import re
from pathlib import Path
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readerloop import InputError, check_plan
from readerloop.checks.plan import PLAN_METRICS
from readerloop.core.english import STOP_WORDS

CASES = json.loads(Path(__file__).with_name("plans.json").read_text(encoding="utf-8"))
RULES = {
    "intent_theme_coverage": {"theme-missing"},
    "theme_fidelity": {"theme-keywords"},
    "canon_respect": {"canon-negated"},
    "emotion_trajectory_alignment": {"emotion-missing", "emotion-waypoint", "emotion-resolution"},
    "constraint_satisfaction": {"scene-count", "banned-word", "banned-topic"},
}


def values(result):
    return {row.metric: row.value for row in result.results}


@pytest.mark.parametrize("literal", [False, True])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["shows"])
def test_worked_case(case, literal):
    expected = case.get("expected_literal", case["expected"]) if literal else case["expected"]
    got = values(check_plan(case["plan"], case["brief"], literal=literal))
    assert {name: got[name] for name in expected} == pytest.approx(expected)


WORDS = ["no", "not", "cannot", "piano", "never", "impossible", "key", "keys", "keyses", "light", "lighthouse", "été"]
texts = st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join)
phrases = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join)
emotions = st.sampled_from(["fear", "joy"])
points = st.lists(st.fixed_dictionaries({"position": st.floats(0, 1), "emotion": emotions}), max_size=2)
scenes = st.fixed_dictionaries({"objective": texts, "conflict": texts, "beats": st.lists(texts, max_size=2)})
arcs = st.fixed_dictionaries({"theme": texts, "progression": texts, "scenes": st.lists(scenes, max_size=2)})
plans = st.fixed_dictionaries({"arcs": st.lists(arcs, min_size=1, max_size=2), "emotion_trajectory": points})
few = st.lists(phrases, max_size=3, unique=True)
briefs = st.fixed_dictionaries(
    {
        "themes": few,
        "canon": few,
        "emotion": st.fixed_dictionaries({"resolution_emotion": emotions, "waypoints": points}),
        "constraints": st.fixed_dictionaries(
            {"max_scenes": st.integers(1, 4), "banned_words": few, "banned_topics": few}
        ),
    }
)
quick = settings(derandomize=True, deadline=None, max_examples=60)


@quick
@given(plans, briefs, st.booleans())
def test_values_keep_their_range_and_each_lost_point_has_a_finding(plan, brief, literal):
    result = check_plan(plan, brief, literal=literal)
    got, rules = values(result), {finding.rule for finding in result.findings}
    assert list(got) == list(PLAN_METRICS)
    for name, declaration in PLAN_METRICS.items():
        low, high = declaration.range
        if got[name] is None:
            assert name in ("semantic_score", "global_contribution")
        else:
            assert low <= got[name] <= (math.inf if high is None else high)
    for name, explaining in RULES.items():
        assert (got[name] < 1) == bool(rules & explaining)
    for finding in result.findings:
        if any(finding.rule in explaining for explaining in RULES.values()):
            assert finding.evidence["quote"] in finding.message
            assert finding.evidence["mend"] in finding.message
    assert result.passed == (got["canon_violation_count"] == 0)


@quick
@given(plans, briefs)
def test_letter_case_spacing_and_composition_change_nothing(plan, brief):
    retyped = normalize("NFD", json.dumps(plan, ensure_ascii=False, separators=(",", ":")).upper())
    assert values(check_plan(retyped.replace(" ", "\u00a0 "), brief)) == values(check_plan(plan, brief))


def negates(text, word, literal):
    negation = "(?:not|no|never|without|impossible)"
    return re.search(f"{negation} {word}" if literal else rf"\b(?:cannot|{negation}) {word}(?:s|es)?\b", text)


@settings(quick, max_examples=200)
@given(st.lists(texts, max_size=4), few, st.booleans())
def test_the_canon_index_agrees_with_a_search_for_each_keyword(actions, canon, literal):
    violated = sum(
        any(
            negates(action, word, literal)
            for word in entry.split()
            if len(word) > 3 and word not in STOP_WORDS and (literal or not negates(entry, word, literal))
            for action in actions
        )
        for entry in canon
    )
    result = check_plan({"arcs": [{"scenes": [{"beats": actions}]}]}, {"canon": canon}, literal=literal)
    assert values(result)["canon_violation_count"] == violated


KEYS = ["arcs", "theme", "scenes", "objective", "beats", "action", "events", "kind", "scene_count", "position"]
junk = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3),
    max_leaves=6,
)


@settings(quick, max_examples=150)
@given(junk, st.integers(0, 4))
def test_junk_is_judged_or_refused_with_a_mend(value, where):
    plan = [
        {"arcs": value},
        {"arcs": [{"theme": value, "scenes": value}]},
        {"arcs": [{"scenes": [{"events": value}]}]},
        {"scene_count": value},
        {"emotion_trajectory": [{"position": value, "emotion": "joy"}]},
    ][where]
    try:
        answer = check_plan(plan, {"themes": ["grief"]}).results
    except InputError as error:
        answer = error.mend
    assert answer
