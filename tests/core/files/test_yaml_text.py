import io

import pytest
from hypothesis import example, given, settings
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
    data, _ = load_yaml("no: [no, on, 2024-01-02, 1:30, 007, '1', !!str 2]\n3: [true, ~, 1, .5]", "a")
    assert data == {"no": ["no", "on", "2024-01-02", "1:30", "007", "1", "2"], "3": [True, None, 1, 0.5]}


def test_own_keys_win_over_merged_ones_and_earlier_merges_over_later():
    data, _ = load_yaml("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 3, <<: [*a, *b]}", "a")
    assert data["c"] == {"x": 3, "y": 1, "z": 2}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: 1\nb: 2\na: 3", "a:3: the key 'a' is given twice"),
        ("a: !!python/object/apply:builtins.len [[]]", "tag .* is not allowed"),
        ("a: &a [*a]", "recursive"),
        ("a: *b", "no anchor"),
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


def outcome(text):
    try:
        return load_yaml(text, "a")
    except InputError as error:
        return str(error)


PIECES = st.sampled_from([*"a:-\n []{},\"'#|>?!&*%\\é\t", "k: ", "- ", "\n  ", "|\n  ", "\\ud83d", "---", "\x85"])


@settings(max_examples=300, deadline=None)
@given(st.lists(PIECES, max_size=8).map("".join))
@example("a: >#\n  b")
@example("|\n \n  a")
@example("&a: b")
@example("-\n\n- a")
@example("[a:, ?b]")
def test_the_parser_in_c_changes_no_value_line_or_error(text):
    pytest.importorskip("_ruamel_yaml")
    quick = outcome(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("readerloop.core.files.yaml_text.__with_libyaml__", False)
        assert quick == outcome(text)
