"""Passages that must give no finding at all, and breaks beside the same cues. Model-labelled."""

from pathlib import Path

import pytest

from readerloop import Story
from readerloop.checks.prose import check_passages, check_prose
from readerloop.checks.prose.discovery import cast_in
from readerloop.checks.prose.records import Chapter
from readerloop.checks.prose.sentences import sentences_of

STORY = Story(
    characters=[
        {"name": "Aurel Brandt", "status": "dead"},
        {"name": "Odile Marsh", "status": "dead"},
        {"name": "Bram", "status": "dead", "since": 1},
        {"name": "Signe Holt", "attributes": {"age": 33, "eyes": "grey", "hair": "black"}},
        {"name": "Lorcan Hewitt", "attributes": {"age": 38}},
    ]
)
INNOCENT = Path(__file__).with_name("innocent.txt").read_text(encoding="utf-8").splitlines()
BROKEN = """The school was cold that morning. Aurel walked into the staff room and hung up his coat.
Signe closed the diary and put it away.¶Aurel poured her a cup of tea.
Lorcan parked by the quarry. Lorcan was twenty-four, and he felt it in his knees.
Lorcan had parked by the quarry. Lorcan was thirty-one.
Signe opened the notebook. "Bad news?" asked Aurel.
Signe opened the notebook. Aurel handed Signe a pencil.
The letter lay on the mat. Just then Aurel came in.
Aurel opened the letter.
The photograph stood on the piano. "Dust it," said Aurel.
Signe opened the log.¶3 May 1974. Fog all day.¶Signe closed the log.¶Aurel lit the lamp.
Dear Marta,¶All is well.¶Yours ever, Pia¶Aurel licked the stamp.
Day broke. Aurel lit the stove.
Tuesday¶Aurel lit the stove.
The mill was founded in 1820. Aurel showed Signe the wheel."""


def problems(*texts, story=STORY):
    return check_prose(story, [Chapter(n, text.replace("¶", "\n\n")) for n, text in enumerate(texts, 2)]).problems


@pytest.mark.parametrize("text", INNOCENT, ids=lambda text: text[:40])
def test_an_innocent_passage_gives_no_finding(text):
    assert problems(text) == []


@pytest.mark.parametrize("text", BROKEN.splitlines())
def test_a_break_beside_a_cue_is_an_error(text):
    assert [each.severity for each in problems(text)] == ["error"]


def test_under_a_year_the_newly_dead_give_a_warning_and_the_long_dead_nothing():
    (found,) = problems("Bergen, 1989¶Bram lit the stove. Aurel fetched the milk.")
    assert (found.severity, found.subject, found.confidence) == ("warning", "Bram", 0.5)


def test_a_date_excuses_nothing_in_a_plan():
    assert len(check_passages(STORY, [(3, "Day 3: Aurel opens the door.")])) == 1


@pytest.mark.parametrize(
    ("first", "second", "rules"),
    [
        ("Ilka Brandvold had grey eyes.", "Ilka's brown eyes gave him nothing.", ["undeclared-retcon"]),
        ("Ilka tucked her red hair away.", "Ilka's black hair shone.", ["undeclared-retcon"]),
        ("Hobb died before dawn.", "Hobb opened the door.", ["acts-against-status"]),
        ("Hobb Tarrant was killed at the ford.", '"Frayed," said Hobb.', ["acts-against-status"]),
        ("Hobb nodded. Hobb sat. Hobb smiled. Hobb died.", "Winnie wept.", []),
        ("Tom Hale had blue eyes.", "Mrs. Hale's brown eyes shone.", []),
        ("Conversation died.", "Conversation started again.", []),
    ],
)
def test_with_no_story_the_chapters_are_held_against_each_other(first, second, rules):
    assert [each.rule for each in problems(first, second, story=Story())] == rules


def test_the_cast_has_people_under_their_fullest_names_and_no_places():
    text = """Dr. Ada Venn crossed Baker Street. Then Ada smiled. "No," said Dr. Venn. Tom Hale nodded to Mrs. Hale.
    Gulls screamed. Hadn't she gone to Paris? The Time Traveller laughed. Hale shrugged."""
    found = {each.name: set(each.aliases) for each in cast_in(sentences_of(Chapter(1, text)))}
    assert found == {"Dr. Ada Venn": {"Ada", "Dr. Venn"}, "Tom Hale": set(), "Mrs. Hale": set(), "Hale": set()}
