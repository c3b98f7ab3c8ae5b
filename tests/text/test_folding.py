from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readerloop.text import fold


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
