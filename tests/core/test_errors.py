import pickle

import pytest

from readerloop.core.errors import InputError, nearest, shown, unknown_name


@pytest.mark.parametrize(
    ("place", "text"),
    [
        ({}, "bad. Mend it."),
        ({"path": "a.yaml"}, "a.yaml: bad. Mend it."),
        ({"line": 3}, "line 3: bad. Mend it."),
        ({"path": "a.yaml", "line": 3}, "a.yaml:3: bad. Mend it."),
    ],
)
def test_an_error_gives_as_much_of_its_place_as_is_known(place, text):
    error = InputError("bad", mend="Mend it", **place)
    assert isinstance(error, ValueError)
    assert (str(error), error.message) == (text, "bad. Mend it.")


def test_an_error_comes_back_whole_from_a_worker():
    error = InputError("bad", path="a.yaml", line=3, mend="Mend it")
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


@pytest.mark.parametrize("value", ["x" * 10**5, list(range(10**4)), "\x1b[2J\n", [[[[["deep"]]]]]], ids=range(4))
def test_a_shown_value_is_short_and_on_one_line(value):
    assert len(shown(value)) <= 80
    assert shown(value).isprintable()


def test_the_nearest_name_ignores_case_and_is_no_wild_guess():
    assert nearest("EXPLICT", ["implicit", "Explicit"]) == "Explicit"
    assert nearest("zebra", ["implicit", "Explicit"]) is None


def test_an_unknown_name_lists_a_bounded_number_of_known_ones():
    assert str(unknown_name("axis", "x", [])) == "unknown axis 'x'. None is declared."
    assert len(str(unknown_name("axis", 7, (f"axis{i}" for i in range(1000))))) < 300
