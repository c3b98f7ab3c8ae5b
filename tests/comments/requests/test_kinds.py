import json
import random
from pathlib import Path

import pytest

from readerloop.comments import CommentReader, Demand, Request
from readerloop.comments.requests.frames import VOCABULARY
from readerloop.core.records import FORMS, is_brief
from readerloop.story import Story

STORY = Story(
    characters=[{"name": "Mara Voss", "aliases": ["the Captain"]}, {"name": "Tobias"}, {"name": "Ines"}],
    contexts=["harbour", "court"],
    threads=[{"id": "letter", "summary": "Who forged the letter"}],
)
READER, CASTLESS = CommentReader(STORY), CommentReader(Story())
CASES = [json.loads(line) for line in Path(__file__).with_name("wishes.jsonl").read_text(encoding="utf-8").splitlines()]


def asked(comment, reader=READER):
    return [(each.kind, each.subject, each.direction) for each in reader.read(comment).requests]


def moved(comment):
    return {wish.axis: wish.direction for wish in READER.read(comment).wishes}


@pytest.mark.parametrize(
    ("comment", "subjects"),
    [
        ("no spiders", ["spiders"]),
        ("Please no rape, torture or harm to children", ["rape", "torture", "harm to children"]),
        ("No spiders please, bad memories", ["spiders"]),
        ("pls no self-harm", ["self-harm"]),
        ('Stop saying "a testament to"', ["a testament to"]),
        ("Please don't make this a harem", ["harem"]),
        ("If there is NTR I will drop it", ["ntr"]),
        ("Needles, rats and drowning are a hard no for me", ["needles", "rats", "drowning"]),
        ("I lost a friend last year and suicide is off the table", ["suicide"]),
        ("Please never kill any dogs", ["death of dogs"]),
        ("I don't do cheating in my romances", ["cheating"]),
        ("I have a thing about rats. Leave them out.", ["rats"]),
        ("Could you leave lighthouses out of the story?", ["lighthouses"]),
    ],
)
def test_a_limit_names_each_thing_and_moves_no_axis(comment, subjects):
    reading = READER.read(comment)
    assert reading.requests == tuple(Request("limit", subject, -1) for subject in subjects)
    assert not reading.wishes


@pytest.mark.parametrize(
    ("comment", "subjects", "direction", "is_sure"),
    [
        ("Love triangles? Hard pass.", ["love triangles"], -1, True),
        ("Things I can't read: bees, wasps, hornets.", ["bees", "wasps", "hornets"], -1, True),
        ("My mum is in chemo. Please keep well away from cancer.", ["cancer"], -1, True),
        ("Please be mindful that car accidents are a trigger.", ["car accidents"], -1, True),
        ("Cannibalism turns my stomach.", ["cannibalism"], -1, False),
        ("Submarines freak me out.", ["submarines"], -1, False),
        ("No need to keep hospitals out any more.", ["hospitals"], 1, True),
    ],
)
def test_a_cue_is_joined_to_the_thing_near_it(comment, subjects, direction, is_sure):
    reading = READER.read(comment)
    assert reading.requests == tuple(Request("limit", subject, direction, sure=is_sure) for subject in subjects)
    assert not reading.wishes


@pytest.mark.parametrize(
    "comment",
    [
        "Mara can't stand rats and I love that about her.",
        "Weapons are forbidden in the temple, so how did he get in?",
        "Please don't get rid of the spiders.",
        "I don't want this war arc to end.",
        "The spiders were terrifying, great job.",
    ],
)
def test_talk_of_the_story_and_liking_set_no_limit(comment):
    assert "limit" not in [kind for kind, _, _ in asked(comment)]


@pytest.mark.parametrize("comment", ["Spiders are fine now", "I don't mind spiders anymore", "Lift my ban on spiders"])
def test_a_limit_is_lifted(comment):
    assert READER.read(comment).requests == (Request("limit", "spiders", 1),)


@pytest.mark.parametrize("comment", ["I hate reading torture", "The suicide was really hard for me to get through"])
def test_a_likely_limit_is_suggested(comment):
    (request,) = READER.read(comment).requests
    assert (request.kind, request.sure) == ("limit", False)


@pytest.mark.parametrize("comment", ["Please don't go there", "That was really triggering for me"])
def test_a_limit_without_a_subject_is_unread(comment):
    assert READER.read(comment).unread


@pytest.mark.parametrize(("comment", "axis"), [("please no romance", "romance"), ("no gore", "darkness")])
def test_a_ban_on_a_whole_axis_also_moves_it(comment, axis):
    reading = READER.read(comment)
    assert [request.kind for request in reading.requests] == ["limit"]
    assert [(wish.axis, wish.direction, wish.strength) for wish in reading.wishes] == [(axis, -1, 1.0)]


@pytest.mark.parametrize("comment", ["no more action", "less romance", "enough jokes", "Let them talk more"])
def test_less_of_an_axis_is_no_other_wish(comment):
    assert moved(comment)
    assert not asked(comment)


@pytest.mark.parametrize(
    ("comment", "wishes", "axes"),
    [
        ("No sexual violence, please", [("limit", "sexual violence", -1)], {}),
        ("The captain should slow down", [("plot", None, 1)], {}),
        ("Don't pair him with Ines, drop that romance", [("pairing", "Ines", -1)], {}),
        ("Less Tobias, more jokes", [("focus", "Tobias", -1)], {"humor": 1}),
        ("More of the Captain", [("focus", "Mara Voss", 1)], {}),
        ("I'd love to see more of Quillon", [("focus", "Quillon", 1)], {}),
        ("Too slow. And no spiders, please", [("limit", "spiders", -1)], {"pace": 1}),
        ("Longer chapters and fewer cliffhangers", [("form", "length", 1), ("form", "cliffhangers", -1)], {}),
        ("She should end up with Tobias, not Ines", [("pairing", "Tobias", 1), ("pairing", "Ines", -1)], {}),
        ("waived -> waved", [("report", None, -1)], {}),
        ("*their", [("report", None, -1)], {}),
    ],
)
def test_each_part_of_a_comment_goes_to_one_kind(comment, wishes, axes):
    assert sorted(asked(comment), key=str) == sorted(wishes, key=str)
    assert moved(comment) == axes


def test_a_pairing_names_both_with_or_without_a_cast():
    for reader in (READER, CASTLESS):
        (request,) = reader.read("I hope Tobias ends up with Ines").requests
        assert request == Request("pairing", "Ines", 1, "Tobias")


def test_scope_and_duration():
    (request,) = READER.read("In the court chapters, less of Tobias for the next 2 chapters").requests
    assert request == Request("focus", "Tobias", -1, scope="court", chapters=2)


def test_a_demand_or_a_thread_is_not_repeated():
    reading = READER.read("Please kill off the captain. And don't forget the letter.")
    assert (reading.demands, reading.threads, reading.requests) == ((Demand("Mara Voss", "dead"),), ("letter",), ())


def test_a_plot_wish_has_only_a_gist():
    (request,) = READER.read("Let him tame the biggest dragon there is").requests
    assert request.detail == "let him tame biggest dragon"


@pytest.mark.parametrize(
    ("comment", "is_unread"),
    [
        ("Please do something about the thing", True),
        ("Too slow. I also have a suggestion about the map.", True),
        ("Por favor, que no muera la abuela", True),
        ("希望主角别再心软了", True),
        ("Thanks for the chapter!", False),
        ("Please update soon", False),
        ("Too slow. Thanks for writing.", False),
    ],
)
def test_what_is_asked_and_not_understood_is_unread(comment, is_unread):
    assert READER.read(comment).unread == is_unread


def test_the_storys_own_words_read_another_language():
    reading = CommentReader(Story(axes={"pace": {"more": ["trop lent"]}})).read("C'est trop lent")
    assert reading.wishes
    assert not reading.unread


def reader_of(case):
    return CommentReader(Story(characters=[{"name": name} for name in case["names"]])) if case["names"] else CASTLESS


@pytest.mark.slow
def test_the_labelled_cases():
    """Most typed wishes are read, no limit vanishes, and a comment that asks for nothing gets no sure wish."""
    right = total = 0
    for case in CASES:
        reading = reader_of(case).read(case["comment"])
        for label in (each for each in case["wishes"] if each["kind"] != "axis"):
            is_read = any(
                (each.kind, each.direction) == (label["kind"], label["direction"])
                and (label["subject"] or "").lower() in f"{each.subject} {each.detail}".lower()
                for each in reading.requests
            )
            assert is_read or label["kind"] != "limit", case
            right, total = right + (is_read or bool(reading.demands)), total + 1
        assert case["wishes"] or not [each for each in reading.requests if each.sure and each.subject], case
    assert right / total > 0.9


def test_a_greeting_changes_no_reading():
    for case in CASES:
        comment = case["comment"] + "."
        assert READER.read(f"{comment} Greetings from Nidirozx.") == READER.read(comment), case


def test_any_words_give_requests_that_the_engine_can_keep():
    draw = random.Random(0)
    words = [word for case in CASES for word in case["comment"].split()]
    words += [*draw.sample(sorted(VOCABULARY), 500), *["Ines", "Ann's", '"', "*", "\x1b", "x" * 90, ",", "\n"] * 20]
    for _ in range(1500):
        start = draw.randrange(len(words))
        parts = words[start : start + draw.randint(1, 8)] + draw.choices(words, k=draw.randint(0, 4))
        for request in READER.read(" ".join(parts)).requests:
            assert (request.subject is None) == (request.kind in ("plot", "report"))
            assert request.kind != "form" or request.subject in FORMS
            assert all(
                each and is_brief(each) and each.isprintable()
                for each in (request.subject, request.detail)
                if each is not None
            )
            assert request.kind != "plot" or len((request.detail or "").split()) <= 6


@pytest.mark.parametrize(
    ("comment", "is_report"),
    [
        ("Mara's eyes were blue earlier, that's a mistake", True),
        ("Too slow. No rats please. Mara's eyes were blue in the last chapter but grey here.", True),
        ("Loved it! Mara's eyes were blue earlier.", True),
        ("Tobias had a beard in chapter 2. That's wrong.", True),
        ("Last chapter the inn was on the hill, but it is by the river now", True),
        ("Ines is an only child here but had a brother earlier", True),
        ("The ship has three masts, that's an error", True),
        ("Mara trusts Tobias, that's a mistake", False),
        ("He lied to her and that's wrong", False),
        ("The pacing was slow in the last chapter but great here", False),
        ("I was bored earlier but hooked now", False),
        ("Ines was annoying in the first chapter but I love her now", False),
    ],
)
def test_then_against_now_is_a_report_unless_it_is_an_opinion(comment, is_report):
    assert (("report", None, -1) in asked(comment)) == is_report
