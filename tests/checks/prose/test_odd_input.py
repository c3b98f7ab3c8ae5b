"""Input that is rare, and must cost no crash, no false error and no more time than its length."""

from itertools import product

import pytest

from readerloop import Story
from readerloop.checks.prose import check_prose, discovery
from readerloop.checks.prose.leaks import without_leaks
from readerloop.checks.prose.records import Chapter
from readerloop.checks.prose.sentences import sentences_of


@pytest.mark.parametrize("number", ["FİVE", "fıve", "ſix"])
def test_a_number_with_a_foreign_letter_is_no_count(number):
    text = f"Ada had two brothers. It was late, and Ada had {number} brothers."
    assert check_prose(Story(), [Chapter(1, text)]).problems == []


@pytest.mark.parametrize("tag", ["<ANALYSIS>", "[THINKING]", "<plan>"])
def test_a_tag_that_the_story_shows_hides_nothing(tag):
    chapter = Chapter(1, f"The screen showed {tag} and went dark.\n\nShe waited.")
    assert without_leaks(chapter) == (chapter, [])
    assert without_leaks(Chapter(1, f"She waited.\n{tag} Next she"))[0].text == "She waited.\n"


def test_names_are_not_compared_in_pairs(monkeypatch):
    compared = []
    monkeypatch.setattr(discovery, "_may_shorten", lambda *pair: compared.append(pair))
    names = ["".join(letters) for letters in product("BDKLM", "aeiou", ["rvik", "ndor", "lsk", "zmir"])]
    text = " ".join(f"Then Anna {name} nodded." for name in names)
    assert len(discovery.cast_in(sentences_of(Chapter(1, text)))) == len(names)
    assert len(compared) <= len(names)
