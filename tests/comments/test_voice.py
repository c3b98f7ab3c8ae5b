import pytest

from readerloop.comments import CommentReader, Request
from readerloop.comments.voice import own_words
from readerloop.story import Story

READER = CommentReader(Story(characters=[{"name": "Ines"}], contexts=["court"]))

NO_WISHES = {
    "the plot": [
        "The Dark Lord is too strong",
        "The ferry was too slow",
        "Ines wants more adventure",
        "He turned and rushed off",
    ],
    "a quotation": ['"Slow down, you fool!" Best line.', "“No more secrets.” Sure.", "> less talk, more action\nlol"],
    "hearsay": ["My brother says it drags", "Some reviewers call it too dark", "They all want more romance, not me"],
    "advice": ["If you want action, read this"],
    "posting": [
        "Update faster!",
        "Hurry up and post the next one",
        "The uploads are so slow",
        "Faster please, I need an update",
    ],
    "life": [
        "Sorry for the wordy comment",
        "I read it way too fast",
        "I wish I had your wit",
        "My exams are so depressing",
    ],
    "a shout": ["JUST KISS ALREADY", "shut up!!", "Hurry!"],
    "praise": [
        "This is too sweet",
        "I need answers!",
        "Nothing happens and I love it",
        "Thanks for cutting the gore",
        "That was grim",
        "Slow at first",
        "You write banter so well",
        "This fic deserves 1 star",
    ],
}


@pytest.mark.parametrize("comment", [comment for comments in NO_WISHES.values() for comment in comments])
def test_words_of_an_axis_that_make_no_wish_move_nothing(comment):
    assert READER.read(comment).wishes == ()


@pytest.mark.parametrize(
    ("comment", "wishes"),
    [
        ("The middle was too slow", {"pace": 1}),
        ("My brother says it drags, but I want more description", {"description": 1}),
        ('"Run!" was a good line. Less talk please', {"dialogue": -1}),
        ("Thanks for the update! More banter please", {"dialogue": 1}),
        ("Too slow, but still good", {"pace": 1}),
        ("This is too sweet for me", {"darkness": 1}),
        ("It is getting so grim", {"darkness": -1}),
        (
            "Ines crossed the river, lost her horse and met the ferryman's widow. Far too much description.",
            {"description": -1},
        ),
    ],
)
def test_a_wish_beside_such_words_stands(comment, wishes):
    assert {wish.axis: wish.direction for wish in READER.read(comment).wishes} == wishes


def test_a_doubtful_wish_is_suggested_with_its_limits():
    reading = READER.read("Take your time at court for 2 chapters")
    assert reading.wishes == ()
    assert reading.requests == (Request("axis", "pace", -1, scope="court", chapters=2, sure=False),)


def test_a_sure_wish_leaves_no_doubt_on_its_axis():
    reading = READER.read("That was grim. Less gore please.")
    assert [wish.axis for wish in reading.wishes] == ["darkness"]
    assert not [request for request in reading.requests if request.kind == "axis"]


@pytest.mark.parametrize("text", ['"Far too slow"', 'The reader said: "far too slow"', 'Less "banter"', 'A 6" gap'])
def test_the_readers_own_words_stay(text):
    assert own_words(text) == text
