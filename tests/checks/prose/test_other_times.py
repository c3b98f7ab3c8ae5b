"""Two timelines, memories that a sense brings on, and deaths that do not last. A bar stands between chapters."""

import pytest

from readerloop import Story
from readerloop.checks.prose import check_prose
from readerloop.checks.prose.records import Chapter

DIED = "Henrik Voss died on a Tuesday."
ACTS = 'Henrik Voss walked into the kitchen. "Pancakes?" he said.'


def rules_in(text: str, title: str = "") -> list[str]:
    first, second = text.split(" | ")
    return [each.rule for each in check_prose(Story(), [Chapter(1, first), Chapter(2, second, title=title)]).problems]


@pytest.mark.parametrize(
    "opening",
    [
        "**THEN**",
        "## Chapter 2: Before",
        "### The Past",
        "Nora (Then)",
        "Then\n\nNora woke early.\n\n* * *",
        "The smell of the tar took her straight back.\n\nShe was seven.",
        "The tune carried him back thirty years.",
    ],
)
def test_the_dead_may_act_in_the_past(opening: str) -> None:
    assert rules_in(f"{DIED} | {opening}\n\n{ACTS}") == []


@pytest.mark.parametrize("title", ["Chapter 2: Then", "Then: Nora", "Before"])
def test_a_title_may_open_the_past(title: str) -> None:
    assert rules_in(f"{DIED} | {ACTS}", title) == []


@pytest.mark.parametrize(
    "opening",
    [
        "**THEN**\n\nNora hid.\n\n**NOW**",
        "## Before\n\nNora hid.\n\n## After",
        "## Before the Storm",
        "Then, nothing.",
        "The taxi took her straight back.",
    ],
)
def test_the_dead_may_not_act_in_the_present(opening: str) -> None:
    assert rules_in(f"{DIED} | {opening}\n\n{ACTS}") == ["acts-against-status"]


@pytest.mark.parametrize(
    ("death", "lasts"),
    [
        (f"{DIED} Ninety seconds later the paddles brought him back.", False),
        (f"{DIED}\n\nThe medics revived him in the van.", False),
        ("Henrik Voss died at the end of the second act, and the audience wept.", False),
        (f"{DIED} Nothing brought him back.", True),
        (f"{DIED} They brought him back to the village.", True),
    ],
)
def test_a_death_that_is_undone_or_acted_is_none(death: str, lasts: bool) -> None:
    assert rules_in(f"{death} | {ACTS}") == ["acts-against-status"] * lasts
