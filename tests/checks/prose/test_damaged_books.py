"""Small books, damaged and sound, each with the rule that must speak and the words that it must quote."""

import pytest

from readerloop import Story
from readerloop.checks.prose import check_prose
from readerloop.checks.prose.records import Chapter

STORY = Story(characters=[{"name": "Nessa Thorne"}, {"name": "Ivo Marsh"}])
FERRY = (
    "Nessa took the first ferry over. She stood at the rail and watched the island grow. Ivo met her on the slip with"
    " a handcart. He loaded her trunk without a word, and she followed him up the hill."
)
DAMAGED = [
    ("refusal", "Unfortunately", "Unfortunately, that's not something I'm able to write. Could we try another idea?"),
    (
        "leaked-reasoning",
        "Alright, so",
        "Alright, so chapter two needs to raise the stakes. Nessa should find the will. I'll keep it around 800 words."
        "\n\nThe will was in the piano stool.",
    ),
    ("assistant-remark", "Want me to", "Nessa locked the door.\n\n---\n\nWant me to keep going with the storm next?"),
    (
        "chapter-cut-off",
        "reached for the lat",
        "The lamp had gone out. Nessa felt along the wall and reached for the lat",
    ),
    (
        "tense-switch",
        "The kitchen smells",
        "The kitchen smells of paraffin. Nessa fills the kettle and sets it on the ring. She opens every cupboard in"
        " turn. Ivo watches from the door. He says nothing.",
    ),
    (
        "cast-absent",
        "Commander Rhee",
        "Commander Rhee sealed the airlock and checked the gauge. Behind her, Dax was still arguing with the computer."
        " Rhee told him to strap in. The station fell away beneath them, and Dax stopped talking at last.",
    ),
    (
        "scene-retold",
        "The earliest ferry",
        "The earliest ferry carried Nessa across, and from the rail she watched as the island grew larger. On the slip"
        " Ivo was waiting with his handcart. Wordlessly he loaded the trunk, and up the hill she followed him.",
    ),
]
SOUND = [
    "Dear Ivo,\n\nI have gone back to town. I could not sleep in that house. I left the key with my cousin, and I"
    " paid the coal man. I am sorry.\n\nYour friend,\nNessa",
    "Nessa asked the kiosk for the tide tables.\n\nI'm sorry, I can't help with that request.\n\nShe kicked it.",
    "Here is the house, Nessa thought, and here is the key. She went in. Above her a board creaked, and then…",
    "Nessa lay awake. I should never have come, she thought. I know nobody here. I want my own bed. I hate the sea.",
    "Ivo sang as he worked.\n\n> Haul away, the tide is turning\n> Haul away for home\n\nTHE END",
]


def problems_in(text):
    return check_prose(STORY, [Chapter(1, FERRY), Chapter(2, text)]).problems


@pytest.mark.parametrize(("rule", "quote", "text"), DAMAGED)
def test_damage_is_found(rule, quote, text):
    assert [(each.rule, quote in each.quote.text) for each in problems_in(text)] == [(rule, True)]


@pytest.mark.parametrize("text", SOUND)
def test_sound_prose_gets_no_finding(text):
    assert problems_in(text) == []
