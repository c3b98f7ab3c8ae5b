import pytest

from readerloop import Story
from readerloop.checks.prose import check_passages, check_prose
from readerloop.checks.prose.knowledge import knowledge_of
from readerloop.checks.prose.prefilter import Cues
from readerloop.checks.prose.records import Chapter

STORY = Story(
    characters=[
        {"name": "Mara", "attributes": {"age": 31, "hand": "left", "scar": "red"}, "relations": {"father": "Tobias"}},
        {"name": "Tobias", "status": "dead", "since": 3},
        {"name": "Tom"},
    ]
)


@pytest.mark.parametrize(
    "text",
    [
        "Mara, 50, opens the shop.",
        "Mara is an old woman.",
        "At nine years old, Mara is the best.",
        "Mara is right-handed.",
        "Mara has a white scar.",
        "Jack is Mara's father.",
        "Mara sits. Her father pours the tea.",
        "Tom was born in Lyon. Tom was born in Paris.",
    ],
)
def test_a_plan_has_the_errors_that_a_chapter_has(text):
    errors = [each for each in check_prose(STORY, [Chapter(6, text)]).problems if each.severity == "error"]
    assert errors
    assert Cues(knowledge_of(STORY)).found_in(6, text)
    assert [each for _, each in check_passages(STORY, [(6, text)])] == errors


@pytest.mark.parametrize(
    "text",
    ["Tobias opens the door", "Mara must pay in ten years", "Mara finds her father's watch", "Tom meets Mara"],
)
def test_a_scene_with_no_cue_is_passed_over(text):
    assert not Cues(knowledge_of(STORY)).found_in(2, text)
