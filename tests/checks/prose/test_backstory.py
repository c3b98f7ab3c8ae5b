"""Clean prose that looks like a break, beside breaks in like words. Model-labelled."""

import pytest

from readerloop import Story
from readerloop.checks.prose import check_prose
from readerloop.checks.prose.records import Chapter

STORY = Story(
    characters=[
        {
            "name": "Nell",
            "attributes": {"sex": "female", "hair": "red", "eyes": "green", "age": 20},
            "relations": {"father": "Tobias", "cousin": "Kael"},
        },
        {"name": "Kael", "attributes": {"sex": "male", "species": "human"}},
        {"name": "Mother Hesper"},
        {"name": "Tobias", "attributes": {"sex": "male"}, "status": "dead"},
        {"name": "King Aldric", "status": "dead"},
        {"name": "Margaret", "status": "dead"},
        {"name": "Bram", "status": "dead", "since": 3},
        {"name": "Rex", "attributes": {"species": "dog"}, "status": "dead"},
    ]
)

CLEAN = """Before the war Tobias kept bees.
Tobias bought the van in college.
Tobias walked the quay every evening.
Aldric united the clans.
Tobias drew this chart.
Bram caught the fever and died within the week.
Kael fought as Aldric fought.
She missed Tobias. Tobias sang in the bath.
Tobias sang in the bath. Nell missed him.
Tobias had been the making of Kael.¶Tobias took him off the quay.
Tobias went to sea at fourteen. Tobias climbed fast.
It is late. Nell is cold and says so. Tobias sold the stove.
Tobias took eleven ships in one season.
Aldric outlawed magic.
Nell's father gambled and ruined them.
They laid him on the pyre. Bram stared at the sky.
Bram grinned at the sky, the flies busy about him.
Every child knew the tale. Aldric climbed the mountain.
The bard began the lay.¶Aldric rode at break of day,¶Aldric drew his sword.
By all accounts Aldric fought like a devil.
On the tapestry Aldric knelt before a stag.
Nell hit play. Tobias grinned at the camera.
In another life Tobias walked through that door.
Nell seemed to see Tobias standing at the wheel.
Tobias's voice came back to her.
The Margaret creaked.
The Lady Margaret dropped anchor.
Nell whistled for her mare, Margaret. Margaret trotted over.
Tobias, the ship's cat, leapt on the table.
Prince Aldric bowed.
Kael was a father to Nell.
Kael was Nell's brother by oath.
Kael was a wolf in battle.
Kael was an old woman about draughts.
Kael was Mother Hesper's brother. Kael was Mother Hesper's son.
Nell went disguised as a crone.¶Nell was an old woman with a basket.
Nell stained her hair. Nell's black hair hung loose.
Under the neon, Nell's hair was blue."""
BROKEN = """She missed Tobias. Just then Tobias climbed the rail.
Nell thought of Tobias. "Sit," said Tobias.
She missed Tobias.¶* * *¶Tobias sang in the bath.
Nell missed Margaret. Tobias sang in the bath.
Every morning now Tobias waters the plants.
It is late. Nell is cold and says so. Tobias sits down.
Tobias took the first watch.
Tobias nodded twice.
Tobias said this with a wink.
Bram took the cart twice.
Bram kicked the corpse aside.
Bram stood still as a statue.
Nell's father handed her the key.
Nell danced with her father.
The Lady Margaret entered the hall.
Patting the mare, Margaret smiled.
Nell called her dog, Rex. Rex ran up.
Nell could not disguise her joy. Nell's blue eyes shone.
Nell dressed as quickly as she could. Nell's blue eyes shone.
In the morning light, Nell's blonde hair looked a mess."""


def errors(*texts):
    chapters = [Chapter(number, text.replace("¶", "\n\n")) for number, text in enumerate(texts, 6)]
    return [each for each in check_prose(STORY, chapters).problems if each.severity == "error"]


@pytest.mark.parametrize("text", CLEAN.splitlines())
def test_what_only_looks_like_a_break_is_clean(text):
    assert errors(text) == []


@pytest.mark.parametrize("text", BROKEN.splitlines())
def test_a_break_in_like_words_is_found(text):
    assert len(errors(text)) == 1


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Nell went disguised as a crone.", "Nell was an old woman."),
        ("Nell whistled for her mare, Margaret.", "Margaret sat down."),
        ("Nell missed Tobias.", "Tobias sang in the bath."),
    ],
)
def test_an_excuse_ends_with_its_chapter(before, after):
    assert len(errors(before, after)) == 1
