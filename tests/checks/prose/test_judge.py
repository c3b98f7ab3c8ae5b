import pytest

from readerloop import Story, check_plan
from readerloop.checks.models.premises import premises_of
from readerloop.checks.prose import check_prose, waiver_for
from readerloop.checks.prose.records import Chapter

MARA = {"name": "Mara", "attributes": {"eyes": "brown", "hair": "black", "age": 30}}
TOBIAS = {"name": "Tobias", "status": "dead"}


def story(**keys):
    return Story(**{"characters": [MARA, TOBIAS, {"name": "Finn"}], **keys})


def errors(story, *texts, start=6):
    chapters = [Chapter(number, text) for number, text in enumerate(texts, start)]
    return [each for each in check_prose(story, chapters).problems if each.severity == "error"]


def outline(event):
    return {"arcs": [{"scenes": [{"objective": "One"}, {"objective": "Two", "events": [event]}]}]}


@pytest.mark.parametrize("name", ["Finn", "Ansel"])
def test_a_death_in_the_outline_holds_from_the_next_chapter(name):
    told = story(outline=outline({"kind": "status", "entity": name, "value": "dead"}))
    assert [len(errors(told, f"{name} opened the door.", start=n)) for n in (2, 6)] == [0, 1]


@pytest.mark.parametrize(
    ("statement", "prose", "count"),
    [
        ("Mara buys a blue coat", "Mara's blue eyes narrowed.", 1),
        ("Mara wishes Tobias were alive", "Tobias opened the door.", 1),
        ("Mara returns to the grave of Tobias", "Tobias opened the door.", 1),
        ("Tobias is alive", "Tobias opened the door.", 0),
        ("Tobias survived the flood", "Tobias opened the door.", 0),
        ("Mara has white hair", "Mara's white hair shone.", 0),
        ("A spell turns Mara's eyes blue", "Mara's blue eyes narrowed.", 0),
    ],
)
def test_dated_canon_excuses_only_the_change_that_it_states(statement, prose, count):
    told = story(canon=[{"statement": statement, "since": 4}])
    assert len(errors(told, prose)) == count


def test_a_death_that_canon_dates_in_words_holds_from_then():
    told = Story(canon=["Tobias died in chapter 3."])
    assert [len(errors(told, "Tobias opened the door.", start=n)) for n in (1, 3, 4)] == [0, 0, 1]
    assert "dead only from chapter 3" in errors(told, "Tobias died.", start=1)[0].message


def test_messages_are_plain_english():
    (error,) = errors(story(), "Mara's blue eyes narrowed.")
    assert error.message.startswith("Here Mara has blue eyes, but Mara has brown eyes.")
    assert error.against.text == "Mara has brown eyes"


def test_a_waiver_excuses_only_whom_it_names():
    waiver = {"rule": "acts-against-status", "match": "Tobias raised the lantern", "reason": "His twin"}
    told = story(characters=[TOBIAS, {"name": "Finn", "status": "dead"}], waivers=[waiver])
    found = errors(told, "Tobias raised the lantern, and Finn smiled.")
    assert {each.subject: bool(waiver_for(told, each)) for each in found} == {"Tobias": True, "Finn": False}


def test_a_claim_counts_once_a_sentence_and_a_known_actor_once_a_book():
    check = check_prose(story(), [Chapter(6, "Tobias opened the door, and Tobias smiled. Mara sat. Mara smiled.")])
    assert len(check.problems) == 1
    assert (check.claims["entity_status_error_rate"], check.claims["unsupported_major_fact_rate"]) == (3, 2)


@pytest.mark.parametrize(
    ("before", "after", "count"),
    [
        ("Mara watched Finn dye his hair.", "Mara's red hair shone.", 1),
        ("Mara dreamed that she dyed her hair.", "Mara's red hair shone.", 1),
        ("Mara dyed her hair.", "Mara's red hair shone.", 0),
        ("Finn dyed Mara's hair.", "Mara's red hair shone.", 0),
        ("Two years later the ship came.", "Mara was 90 years old.", 1),
        ("Two years later the ship came.", "Mara was 33 years old.", 0),
        ("Many years later the ship came.", "Mara was 90 years old.", 0),
        ("Martha Quill had blue eyes.", "Martha Quill's brown eyes flashed.", 1),
        ("Martha Quill died.", "Martha Quill opened the door.", 1),
    ],
)
def test_what_an_earlier_chapter_changes_or_settles(before, after, count):
    assert len(errors(story(), before, after)) == count


def test_a_scene_is_read_as_one_text():
    plan = {"arcs": [{"scenes": [{"objective": "Mara comes home", "conflict": "She has blue eyes"}]}]}
    (error,) = [each for each in check_plan(plan, story()).findings if each.rule == "canon-contradicted"]
    assert "scenes[0].conflict" in error.model_dump_json()


def test_models_are_told_the_outlines_revisions():
    event = {"kind": "attribute", "entity": "Elin", "key": "eyes", "value": "blue", "revises": True}
    given = premises_of(Story(canon=["Elin has green eyes."], outline=outline(event)))
    assert [[each.quote.text for each in given if each.holds_in(n)] for n in (1, 3)] == [
        ["Elin has green eyes."],
        ["Elin has blue eyes."],
    ]


def test_unread_canon_is_counted_by_sentence():
    check = check_prose(Story(canon=["Elin has green eyes. The tide is late."]), [])
    assert [each.text for each in check.unread_canon] == ["The tide is late."]
