import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readerloop import Story, load_story
from readerloop.core.records import StoryEvent
from readerloop.story import RATES, Canon, check_events


def event(text):
    """`Mara attribute eyes blue`, with `!` at the end for a declared revision."""
    entity, kind, *rest = text.removesuffix("!").split()
    key, value = [None, None, *rest][-2:]
    return StoryEvent(kind=kind, entity=entity, key=key, value=value, revises=text.endswith("!"))


def planned(*texts):
    return {"events": [event(text) for text in texts]}


STORY = Story(
    canon=["The Heron lies off the point", "Ines is the sister of Mara", "Pell is not dead", "王明是船长"],
    characters=[
        {
            "name": "Mara Venn",
            "aliases": ["Mara", "Venn"],
            "attributes": {"eyes": "grey", "age": 31, "trade": "clerk", "mood": "calm"},
            "relations": {"father": "Tobias", "ally": "Pell"},
        },
        {"name": "Tobias", "aliases": ["Venn"], "status": "dead", "since": 3, "attributes": {"eyes": "brown"}},
        {"name": "Lamp", "status": "destroyed"},
        "Élodie",
    ],
    outline={
        "arcs": [{"scenes": [planned("Oren acts"), planned("Oren status dead", "Oren relation son Pell"), {}]}],
    },
)
CANON = Canon.from_story(STORY)


def rules(*chapters):
    """The rules broken over a run of `(chapter, event, ...)`."""
    canon, broken = CANON, []
    for chapter, *texts in chapters:
        check = check_events(canon, [event(text) for text in texts], chapter)
        canon = check.canon
        broken += [violation.rule for violation in check.violations]
    return broken


@pytest.mark.parametrize(
    "chapters",
    [
        [(3, "Tobias status killed", "Tobias acts")],
        [(4, "Venn acts", "E\u0301LODIE acts", "Heron acts", "Pell acts", "Oren acts", "王明 acts")],
        [(1, "mara attribute Eye_Color GRAY", "Mara attribute age 32", "Tobias relation daughter Mara")],
        [(1, "Mara attribute mood angry", "Mara relation ally Oren", "Mara status captive"), (2, "Mara status free")],
        [(1, "Mara attribute hat red"), (2, "Mara attribute hat blue")],
        [(5, "Tobias status alive!", "Tobias acts"), (6, "Tobias acts")],
        [(2, "Mara attribute eyes blue!"), (3, "Mara attribute eyes blue")],
        [(2, "Mara relation father Oren!"), (3, "Oren relation daughter Mara")],
        [(2, "Oren status dead", "Oren acts", "Pell relation father Oren", "Mara relation sister Ines")],
    ],
)
def test_clean(chapters):
    assert rules(*chapters) == []


@pytest.mark.parametrize(
    ("chapters", "expected"),
    [
        ([(4, "Tobias acts")], ["acts-against-status"]),
        ([(1, "Lamp acts")], ["acts-against-status"]),
        ([(2, "Oren status dead"), (3, "Oren acts")], ["acts-against-status"]),
        ([(3, "Tobias status wounded"), (4, "Tobias acts")], ["acts-against-status"]),
        ([(1, "Tobias status wounded"), (4, "Tobias acts")], ["acts-against-status"]),
        ([(1, "Tobias status dead!"), (2, "Tobias acts")], ["acts-against-status"]),
        ([(4, "Tobias status alive", "Tobias acts")], ["undeclared-retcon", "acts-against-status"]),
        ([(1, "Mara attribute hair red"), (2, "Mara attribute hair black")], ["undeclared-retcon"]),
        ([(1, "Mara attribute eyes blue!"), (2, "Mara attribute eyes grey")], ["undeclared-retcon"]),
        ([(1, "Tobias attribute eyes blue")], ["canon-contradicted"]),
        ([(1, "Tobias status dead")], ["canon-contradicted"]),
        ([(1, "Mara attribute age 19", "Mara attribute trade smith")], ["canon-contradicted"] * 2),
        ([(1, "Mara relation father Pell", "Tobias relation sister Mara")], ["canon-contradicted"] * 2),
        ([(1, "Oren status dead"), (2, "Oren acts")], ["unsupported-major-fact"]),
        ([(1, "Pell status dead", "Mara relation brother Pell")], ["unsupported-major-fact"] * 2),
        ([(1, "Mara attribute power flight")], ["unsupported-major-fact"]),
        ([(1, "Zed attribute eyes red"), (2, "Zed acts")], ["unknown-entity"] * 2),
    ],
)
def test_broken(chapters, expected):
    assert rules(*chapters) == expected


def test_claims_are_counted_under_their_rates():
    texts = ["Mara acts", "Tobias acts", "Mara attribute eyes grey", "Mara attribute mood sad", "Mara attribute age 9!"]
    check = check_events(CANON, [event(text) for text in texts], 4)
    assert check.claims == {
        "contradiction_rate": 1,
        "unsupported_major_fact_rate": 0,
        "invalid_retcon_rate": 1,
        "entity_status_error_rate": 2,
    }
    assert [(each.rate, each.index, each.severity) for each in check.violations] == [(RATES[3], 1, "error")]


def test_a_violation_cites_the_fact_and_its_line(tmp_path):
    (tmp_path / "s.yaml").write_text("characters:\n- name: Tobias\n  status: dead\n  since: 3")
    canon = Canon.from_story(load_story(tmp_path / "s.yaml"))
    (violation,) = check_events(canon, [event("Tobias acts")], 6).violations
    assert f"chapter 6 Tobias acts, but Tobias is dead as of chapter 3 ({tmp_path / 's.yaml'}:3)" in violation.message


def test_a_status_among_the_attributes_is_a_status():
    canon = Canon.from_story(Story(characters={"name": "Pell", "attributes": {"Status": "Dead."}, "since": 2}))
    assert [bool(canon.gone("Pell", chapter)) for chapter in (2, 3)] == [False, True]


def test_a_revised_fact_keeps_its_chapters():
    canon = pickle.loads(pickle.dumps(check_events(CANON, [event("Mara attribute eyes blue!")], 5).canon))
    history = canon.history("Mara Venn", "attribute", "eyes")
    assert [(fact.value, fact.since, fact.until) for fact in history] == [("grey", 0, 4), ("blue", 5, None)]
    assert (canon.resolve("MARA"), canon.resolve("Venn")) == ("Mara Venn", None)


EVENTS = st.builds(
    StoryEvent,
    kind=st.sampled_from(["acts", "status", "attribute", "relation"]),
    entity=st.sampled_from(["Mara", "Tobias", "Oren", "Zed", ""]),
    key=st.sampled_from([None, "eyes", "age", "father", "wife", "power", "mood"]),
    value=st.sampled_from([None, "dead", "alive", "Mara", "Oren", 32, 1.5, True]),
    revises=st.sampled_from([None, True, "a twist"]),
)


@settings(derandomize=True, deadline=None)
@given(st.lists(EVENTS, max_size=8), st.integers(1, 5))
def test_refused_events_leave_no_trace_and_rates_stay_within_one(events, chapter):
    before = CANON.facts()
    check = check_events(CANON, events, chapter)
    refused = {violation.index for violation in check.violations}
    rerun = check_events(CANON, [each for index, each in enumerate(events) if index not in refused], chapter)
    assert (rerun.violations, rerun.canon.facts(), CANON.facts()) == ([], check.canon.facts(), before)
    assert all(sum(each.rate == rate for each in check.violations) <= check.claims[rate] for rate in RATES)
