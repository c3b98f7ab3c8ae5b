"""Model-written cases for the time rules. A bar parts two chapters."""

import json
import random
from datetime import date, timedelta
from pathlib import Path

import pytest

from readerloop import Story
from readerloop.checks.prose import check_prose
from readerloop.checks.prose.records import Chapter, ProseProblem

CASES = json.loads(Path(__file__).with_name("cases.json").read_text(encoding="utf-8"))
ERRORS, WARNINGS, INNOCENT = CASES["errors"], CASES["warnings"], CASES["innocent"]
RULES = {*ERRORS, *WARNINGS}


def problems_in(*chapters: Chapter) -> list[ProseProblem]:
    return [each for each in check_prose(Story(), chapters).problems if each.rule in RULES]


def found_in(text: str) -> list[tuple[str, str]]:
    chapters = (Chapter(number, each) for number, each in enumerate(text.split("|"), 1))
    return [(each.rule, each.severity) for each in problems_in(*chapters)]


@pytest.mark.parametrize(("rule", "text"), [(rule, text) for rule, texts in ERRORS.items() for text in texts])
def test_what_is_certain_is_an_error(rule, text):
    assert found_in(text) == [(rule, "error")]


@pytest.mark.parametrize(("rule", "text"), [(rule, text) for rule, texts in WARNINGS.items() for text in texts])
def test_what_is_likely_is_a_warning(rule, text):
    assert found_in(text) == [(rule, "warning")]


@pytest.mark.parametrize("text", INNOCENT)
def test_innocent_prose_is_clean(text):
    assert found_in(text) == []


def test_titles_are_dated_headings_and_both_are_quoted():
    first = Chapter(1, "Ada found the will.", title="Tuesday, 6 October")
    [problem] = problems_in(first, Chapter(2, "Tom came.", title="Saturday, 8 October"))
    assert (problem.quote.text, problem.quote.chapter) == ("Saturday, 8 October", 2)
    assert (problem.against.text, problem.against.chapter) == ("Tuesday, 6 October", 1)
    assert "is a Thursday" in problem.message


@pytest.mark.parametrize("seed", range(10))
def test_a_true_calendar_is_clean_and_a_wrong_weekday_in_it_is_found(seed):
    rng = random.Random(seed)
    day = date(1900, 1, 1) + timedelta(rng.randrange(50_000))
    chapters = [f"It was {day:%A, %d %B %Y}."]
    for _ in range(20):
        day += timedelta(days := rng.randint(2, 20))
        chapters.append(f"{days} days later, on {day:{rng.choice(['%A', '%A, %B %d', '%d %B %Y'])}}, Ada wrote.")
    chapters.append(f"The next day was {day + timedelta(1):%A}.")
    assert found_in("|".join(chapters)) == []
    chapters.append(f"The next day was {day + timedelta(rng.randint(3, 7)):%A}.")
    assert found_in("|".join(chapters)) == [("weekday-skips", "error")]


def test_a_year_of_birth_may_come_from_the_story_file():
    story = Story(characters=[{"name": "Wystan Obi", "attributes": {"born": 1961}}])
    [problem] = check_prose(story, [Chapter(1, "It was now 2004. Wystan was fifty-six, and tired.")]).problems
    assert (problem.rule, problem.against.text) == ("age-disagrees", "Wystan Obi, born: 1961")


@pytest.mark.parametrize("seed", range(5))
def test_shuffled_time_words_never_crash_the_rules(seed):
    rng = random.Random(seed)
    texts = [text for kind in (ERRORS, WARNINGS) for each in kind.values() for text in each]
    words = [word for text in texts for word in text.replace("|", " ").split(" ")]
    starts = (rng.randrange(len(words)) for _ in range(1500))
    text = " ".join(word for start in starts for word in words[start : start + rng.randint(1, 6)])
    problems = problems_in(Chapter(1, text))
    assert problems
    assert all(each.quote.text and each.quote.chapter == 1 for each in problems)
