import random
from pathlib import Path

import pytest

from readerloop.comments import CommentReader
from readerloop.comments.axis_words import WORDS
from readerloop.comments.lexicon import phrases
from readerloop.story import Story

READER = CommentReader(Story())
OWN_AXES = {
    "humor": {"more": ["funnier", "more jokes"], "less": ["too jokey", "too flippant"]},
    "darkness": {"more": ["bleaker", "grimmer"], "less": ["too bleak", "too grim"]},
    "magic": {"more": ["more spells"], "less": ["too arcane"]},
}
OWN_READER = CommentReader(Story(axes=OWN_AXES))


def frames():
    for line in Path(__file__).with_name("plain_frames.txt").read_text(encoding="utf-8").splitlines()[1:]:
        if line.startswith("["):
            direction = {"+": 1, "-": -1, "[": 0}[line[-2]]
        else:
            yield line, direction


def directions(reader, text):
    return {wish.axis: wish.direction for wish in reader.read(text).wishes}


LISTS = {
    tag: [
        (sorted(" ".join(phrase) for phrase in phrases(words)), axis, int(key[1] + "1"))
        for axis, lists in WORDS.items()
        for key, words in lists.items()
        if key[0] == tag
    ]
    for tag in "TQ"
}


@pytest.mark.parametrize(("frame", "direction"), list(frames()))
def test_a_frame_holds_at_both_ends_of_every_axis(frame, direction):
    draw = random.Random(0)
    for words, axis, end in LISTS["Q" if "{quality}" in frame else "T"]:
        word = draw.choice(words)
        text = frame.format(thing=word, quality=word)
        assert directions(READER, text) == ({axis: end * direction} if direction else {}), text


@pytest.mark.parametrize(("frame", "direction"), [pair for pair in frames() if pair[1]])
def test_a_frame_holds_with_a_storys_own_words(frame, direction):
    for thing, quality, axis in [
        ("jokes", "jokey", "humor"),
        ("darkness", "grim", "darkness"),
        ("spells", "arcane", "magic"),
    ]:
        text = frame.format(thing=thing, quality=quality)
        assert directions(OWN_READER, text) == {axis: direction}, text


@pytest.mark.parametrize(
    ("comment", "wishes"),
    [
        ("More Hope please", {}),
        ("Too much Chase in this one", {}),
        ("Grim was there", {}),
        ("too grim", {"darkness": -1}),
        ("I hope Hope gets more jokes", {"humor": 1}),
    ],
)
def test_a_characters_name_is_no_axis(comment, wishes):
    story = Story(characters=[{"name": "Hope Adair"}, {"name": "Chase"}, {"name": "Grim"}])
    assert directions(CommentReader(story), comment) == wishes
