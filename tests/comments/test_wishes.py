from pathlib import Path

import pytest

from readerloop.comments import CommentReader
from readerloop.story import Story

READER = CommentReader(Story(contexts=["harbour", "court"]))


def labelled():
    for line in Path(__file__).with_name("comments.txt").read_text(encoding="utf-8").splitlines()[1:]:
        if line.startswith("["):
            wishes = {word[:-1]: int(word[-1] + "1") for word in line.strip("[]").split()}
        else:
            yield line, wishes


@pytest.mark.parametrize(("comment", "wishes"), list(labelled()))
def test_direction(comment, wishes):
    assert {wish.axis: wish.direction for wish in READER.read(comment).wishes} == wishes


@pytest.mark.parametrize(
    ("comment", "strengths"),
    [
        ("a bit too slow", [0.25]),
        ("too slow", [0.5]),
        ("far too slow", [1.0]),
        ("no romance", [1.0]),
        ("no more romance", [1.0]),
        ("slightly less talk and way more action", [0.25, 1.0]),
        ("slightly less talk way more action", [0.25, 1.0]),
        ("tone down the romance a bit", [0.25]),
    ],
)
def test_strength(comment, strengths):
    assert [wish.strength for wish in READER.read(comment).wishes] == strengths


@pytest.mark.parametrize(
    ("comment", "scopes"),
    [
        ("Less dialogue at court, more dialogue at the harbour", ["court", "harbour"]),
        ("In the harbour chapters, more action and less talk. Fewer jokes.", ["harbour", "harbour", None]),
        ("More action and jokes at court", ["court", "court"]),
        ("Faster, and less romance at court", [None, "court"]),
        ("The court scenes are too slow", ["court"]),
        ("I loved the harbour, but more action please", [None]),
    ],
)
def test_scope(comment, scopes):
    assert [wish.scope for wish in READER.read(comment).wishes] == scopes


@pytest.mark.parametrize(
    ("comment", "chapters"),
    [
        ("No battles for 2 chapters", 2),
        ("For the next three chapters, less romance", 3),
        ("more jokes, next chapter only", 1),
        ("less gore for the next couple of chapters", 2),
        ("slow down for a chapter or two", 2),
        ("no romance for a while", 3),
        ("more action next chapter", None),
        ("more action next time", None),
        ("It has dragged for three chapters", None),
    ],
)
def test_duration(comment, chapters):
    assert [wish.chapters for wish in READER.read(comment).wishes] == [chapters]
