import json
import pickle
import re
from dataclasses import FrozenInstanceError
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readerloop import InputError, Story, load_story
from readerloop.story import Axis, Canon, CanonEntry, Thread
from readerloop.story.file import KEYS
from readerloop.story.model import story_digest

MANUAL = (Path(__file__).parents[2] / "docs/reference/story-file.md").read_text(encoding="utf-8")
EXAMPLE = re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)[0]


@pytest.fixture
def load(tmp_path, monkeypatch):
    def from_text(text):
        Path("s.yaml").write_text(text, encoding="utf-8")
        return load_story("s.yaml")

    monkeypatch.chdir(tmp_path)
    return from_text


def test_the_default_story_is_eight_axes():
    story = Story()
    assert list(story.axes.values()) == [0.5] * 8
    assert (story.title, story.outline, story.scene(1), story.path, story.line_of("title")) == (None,) * 5
    assert story.themes == story.canon == story.emotion.waypoints == story.constraints.banned_words == []


def test_the_manual_example_reads_and_survives_json_and_pickle(load):
    story = load(EXAMPLE)
    assert story.axes == {"pace": 0.5, "romance": 0.3}
    assert story.axis_specs["romance"] == Axis(0.3, 0, 0.6, ["longing"], ["soppy"])
    assert story.canon[1] == CanonEntry("wreck", "The Heron lies wrecked off the point", 4)
    assert story.warnings == []
    assert Story.from_dict(json.loads(json.dumps(story.to_dict()))) == story
    assert pickle.loads(pickle.dumps(story)).line_of("themes") == story.line_of("themes") == 3


def test_a_story_is_not_changed_through_what_it_took_or_gave():
    outline = {"arcs": [{"scenes": [{"beats": []}]}, {"scenes": {"title": "Two"}}]}
    story = Story(outline=outline, threads=["a", "b"])
    outline["arcs"][0]["scenes"][0]["beats"].append(1)
    story.scene(1)["beats"].append(1)
    story.axes["pace"] = 1
    with pytest.raises(FrozenInstanceError):
        story.title = "x"
    assert [story.scene(n) for n in range(4)] == [None, {"beats": []}, {"title": "Two"}, None]
    assert story.replace(threads=story.threads[1:]).threads == [Thread("b")]
    assert (story.axes["pace"], len(story.threads)) == (0.5, 2)
    with pytest.raises(InputError, match="Did you mean 'threads'"):
        story.replace(thread=[])


@pytest.mark.parametrize(
    "text",
    [
        "intent: {themes: [debt], emotion: {resolution_emotion: joy}}\ncanon: [1984]",
        "intent: {themes: debt, tone: dry}\nemotion: {resolution_emotion: joy}\ncanon: {entries: [{statement: 1984}]}",
        "Themes: ['', debt, ~]\nemotion: {resolution_emotion: joy, waypoints: }\ncanon: 1984\naxes:\ngenre: noir",
    ],
)
def test_other_shapes_read_the_same(load, text):
    story = load(text)
    assert story == Story(themes=["debt"], emotion={"resolution_emotion": "joy"}, canon=["1984"])
    assert story.warnings == []


def test_axes_in_short_forms(load):
    assert load("axes:\n  a: 0,25\n  b:\n  c: {min: 0.7}\n  d: 0").axes == {"a": 0.25, "b": 0.5, "c": 0.7, "d": 0}
    assert Story(axes=["a"]).axes == {"a": 0.5}


def test_lines_follow_the_file_whatever_its_shape(load):
    story = load("intent:\n  themes:\n  - ''\n  - debt\ncanon:\n  entries:\n  -\n  - id: a\n    statement: b")
    assert [story.line_of("themes", 0), story.line_of("canon", 0), story.line_of("canon", 0, "statement")] == [4, 8, 9]


def test_only_likely_slips_are_warned_of(load):
    story = load("author: A\ncannon: [x]\nconstraints: {baned_words: []}\ncanon: [{statement: Mara, who counts}]")
    assert [(each.path, each.line, each.evidence.get("nearest")) for each in story.warnings] == [
        ("s.yaml", 2, "canon"),
        ("s.yaml", 3, "banned_words"),
        ("s.yaml", 4, None),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("axes: {pace: 7}", "axes.pace is 7. Use a number from 0 to 1"),
        ("axes: {pace: .nan}", "axes.pace is nan"),
        ("axes: {pace: true}", "axes.pace is True"),
        ("axes: {pace: 0,5}", "decimals with a point"),
        ("axes: {Trust: 1}", "Rename the axis"),
        ("axes: {a: 1, A: 1}", "repeats the name"),
        ("axes: {a: {default: 1, max: 0.5}}", "axes.a.default is 1"),
        ("axes: {a: {min: 1, max: 0}}", "above the max"),
        (f"axes: {list(range(65))}", "The limit is 64"),
        ("constraints: {min_scenes: 5, max_scenes: 4}", "above max_scenes"),
        ("constraints: {min_scenes: 1.5}", "whole number"),
        ("emotion: {waypoints: [{emotion: fear}]}", "emotion.waypoints[0].position is missing"),
        ("canon: [Mara: she counts]", "holds a colon"),
        ("themes: [[a]]", "themes[0] is ['a']"),
        ("characters: [{status: dead}]", "characters[0].name is missing"),
        ("characters: {Mara: {since: soon}}", "characters.Mara.since is 'soon'"),
        ("threads: {letter: Who forged it}", "Write the threads as a list"),
        ("constraints: {banned_words: 'very, suddenly'}", "banned_words is 'very, suddenly'. Put a list in brackets"),
        ("contexts: harbour, court", "Put a list in brackets"),
        ("axes: pace, humor", "Put a list in brackets"),
        ("characters: [{name: Mara, aliases: 'Venn, the clerk'}]", "Put a list in brackets"),
        ("threads: [a, {id: a}]", "threads[1] repeats"),
        ("waivers: [{rule: a, match: b}]", "waivers[0].reason is missing. A waiver needs"),
        ("outline: {arcs: [{scenes: [x]}]}", "outline.arcs[0].scenes[0] is 'x'"),
        ("outline: {arcs: [{scenes: [{events: [{kind: act, entity: a}]}]}]}", "events[0] is not an event"),
        ("Intent: {Themes: ['', a, [b]]}", "Intent.Themes[2] is ['b']"),
        ("canon: {entries: {statement: a, Since: x}}", "canon.entries.Since is 'x'"),
        ("format_version: 2\nthemes: {new: shape}", "upgrade"),
    ],
)
def test_errors_give_file_line_place_and_mend(load, text, message):
    with pytest.raises(InputError, match=re.escape(message)) as caught:
        load(f"title: T\n{text}")
    assert (caught.value.path, caught.value.line) == ("s.yaml", 2)
    assert caught.value.mend


def test_an_outline_that_holds_itself_is_refused():
    outline = {}
    outline["again"] = outline
    with pytest.raises(InputError, match="too deeply"):
        Story(outline=outline)


INNER = ["name", "id", "statement", "entries", "since", "status", "attributes", "relations", "arcs", "scenes", "min"]
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", " a ", "dead", "0,5", "\0"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(INNER), inner, max_size=3),
    max_leaves=5,
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from(KEYS), ANYTHING)
def test_any_data_is_refused_or_round_trips(key, value):
    try:
        story = Story(**{key: value})
    except InputError:
        return
    again = Story.from_dict(json.loads(json.dumps(story.to_dict(), allow_nan=False)))
    assert again == story
    assert Canon.from_story(again).facts() == Canon.from_story(story).facts()


@pytest.mark.parametrize("path", [None, {"title": "A"}])
def test_a_story_is_loaded_from_a_path_only(path):
    with pytest.raises(InputError, match="Name a file"):
        load_story(path)


def test_runs_of_the_first_release_still_compare_with_or_without_an_id():
    story = Story(title="The Salt Ledger", themes=["debt"])
    assert story_digest(story) == story_digest(story.replace(id="salt")) == "7fbeef8b3faffd27"
