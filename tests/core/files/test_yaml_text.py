import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from readerloop import InputError
from readerloop.core.files.yaml_text import load_yaml

WORDS = st.text("ab: #-'\"\n1é", max_size=5)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**20), 10**20) | st.floats(allow_nan=False) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)


def bomb(level):
    return "a0: &a0 {x: y}\n" + "".join(f"a{n + 1}: &a{n + 1} {level.replace('*', f'*a{n}')}\n" for n in range(60))


def test_words_dates_and_keys_stay_text():
    data, _ = load_yaml("no: [no, on, 2024-01-02, 1:30, 007, '1', !!str 2, ! 3]\n3: [true, ~, 1, .5]", "a")
    assert data == {"no": ["no", "on", "2024-01-02", "1:30", "007", "1", "2", "3"], "3": [True, None, 1, 0.5]}


def test_own_keys_win_over_merged_ones_and_earlier_merges_over_later():
    data, _ = load_yaml("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 3, <<: [*a, *b]}", "a")
    assert data["c"] == {"x": 3, "y": 1, "z": 2}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: 1\nb: 2\na: 3", "a:3: the key 'a' is given twice"),
        ("a: !!python/object/apply:builtins.len [[]]", "tag .* is not allowed"),
        ("a: &a [*a]", "recursive"),
        ("a: *b", "undefined alias .* starts with"),
        ("a: {<<: 1}", "merges only mappings"),
        ("[a]: 1", "used as a key"),
        ("a:\n\tb: 1", "a:2: .*tabs"),
        ("a:\n\u00a0\u00a0b: 1", "a:2: .*no-break"),
        ("a: b: c", "holds a colon"),
        ("a: [1,\nb: 'x", "broken YAML"),
        ("a: 1\nb: \x1b", "a:2: .*control"),
        ('a: "\\UFFFFFFFF"', "broken YAML"),
        pytest.param(bomb("[*, *, *]"), "aliases expand", id="bomb"),
        pytest.param(bomb("{<<: *, p: *, q: *}"), "aliases expand", id="merge-bomb"),
        pytest.param(bomb("[[*]]"), "too deeply", id="deep-aliases"),
        pytest.param("- " * 5000, "too deeply", id="deep"),
        ("a:\u00a0b\nc: d", "a:1: .*no-break"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        load_yaml(text, "a")


@settings(derandomize=True, deadline=None, max_examples=80)
@given(VALUES, st.booleans())
def test_agrees_with_the_library_loader(value, flow):
    yaml, text = YAML(typ="safe", pure=True), io.StringIO()
    yaml.default_flow_style = flow
    yaml.dump({"root": value}, text)
    assert load_yaml(text.getvalue(), "a")[0] == yaml.load(text.getvalue())


def test_a_comment_may_stand_anywhere():
    data, place = load_yaml("axes:\n  pace:  # quick\n    0.5\n\n  humor: 1\n", "a")
    assert data == {"axes": {"pace": 0.5, "humor": 1}}
    assert place.inside["axes"].inside["humor"].line == 5
