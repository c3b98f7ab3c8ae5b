import re
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readerloop.core.text import find_phrase, fold, keywords


@pytest.mark.parametrize(
    ("written", "folded"),
    [
        ("E\u0301lodie", "élodie"),
        ("ОЛЬГА", "ольга"),
        ("Straße", "strasse"),
        ("ﬁre Ｗａｒ", "fire war"),
        (" no\u00a0\r\n\tmagic\u3000", "no magic"),
        ("Mara’s Mara‘s Maraʼs Mara´s", "mara's mara's mara's mara's"),
    ],
)
def test_fold(written, folded):
    assert fold(written) == folded


def test_accents_count():
    assert fold("amère") != fold("amere")


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(max_codepoint=0x17F)))
def test_folding_is_stable_and_blind_to_composition(text):
    assert fold(fold(text)) == fold(text) == fold(normalize("NFD", text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The keys of an ox", {"keys"}),
        ("well-kept x42 snake_case", {"well", "kept", "snake", "case"}),
        ("dans les marais, même après", {"marais"}),
        ("Ольга ждёт", {"ольга", "ждёт"}),
        ("किताब की कहानी", {"किताब", "कहानी"}),
        ("Mara用魔法。剑", {"mara", "用魔", "魔法"}),
        ("ドア・カギ", {"ドア", "カギ"}),
        ("รัก", {"รั", "ัก"}),
        ("❤️love", {"love"}),
    ],
)
def test_keywords(text, expected):
    assert keywords(fold(text)) == expected


@pytest.mark.parametrize(
    ("text", "phrase", "found"),
    [
        ("two boxes", "box", True),
        ("the war's end", "war", True),
        ("_war_", "war", True),
        ("toward the warden", "war", False),
        ("room 130", "13", False),
        ("all of a sudden", "of a sudden", True),
        ("in c++.", "c++", True),
        ("in cc", "c.", False),
        ("été", "t", False),
        ("ольга", "оль", False),
        ("रामायण", "राम", False),
        ("श्री राम ने", "राम", True),
        ("他使用魔法了", "魔法", True),
        ("他用magic了", "magic", True),
        ("ฉันรักเธอ", "รัก", True),
    ],
)
def test_whole_words(text, phrase, found):
    assert bool(list(find_phrase(text, phrase))) is found


@settings(derandomize=True, deadline=None)
@given(st.text("abes -1", max_size=30), st.text("abes", min_size=1, max_size=2))
def test_whole_words_agree_with_a_regular_expression(text, word):
    assert list(find_phrase(text, word)) == [match.span() for match in re.finditer(rf"\b{word}(?:s|es)?\b", text)]


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(max_codepoint=127)))
def test_the_ascii_shortcut_changes_nothing(text):
    assert keywords(fold(text)) == keywords(fold(text + " é"))
