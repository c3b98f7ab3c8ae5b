import unicodedata
from itertools import product

import pytest

from readerloop import Engine, Feedback, Story
from readerloop.comments import CommentReader

STORY = Story(
    contexts=["town", "forest"],
    characters=[{"name": "Ruben Sië Mäfâ"}, {"name": "Nell"}],
    threads=[{"id": "nest", "summary": "The spiders under the mill"}],
)
READER = CommentReader(STORY)


def observe(engine, comment, chapter=1):
    return engine.observe(Feedback(event_id=f"e{chapter}", reader="ana", chapter=chapter, comment=comment))


def limits(comment, status="applied", direction=-1):
    wishes = observe(Engine(STORY), comment).wishes
    return [each.subject for each in wishes if (each.kind, each.status, each.direction) == ("limit", status, direction)]


@pytest.mark.parametrize(
    ("comment", "subjects"),
    [
        ("Less romance and no rape", "rape"),
        ("More action and no spiders", "spiders"),
        ("No spiders and gore please", "gore|spiders"),
        ("No rape, torture", "rape|torture"),
        ("Triggers: spiders, needles", "spiders|needles"),
        ("Hard limits: spiders, needles", "spiders|needles"),
        ("Hard limits: balloons, buttons", "balloons|buttons"),
        ("No spiders, snakes please", "spiders|snakes"),
        ("Hard limits:\n- spiders\n- needles\n- child abuse", "spiders|needles|child abuse"),
        ("Hard limits:\n1. spiders\n2) balloons", "spiders|balloons"),
        ("Things I never want to read:\n* rape\n* animal death", "rape|animal death"),
        ("Triggers:\nspiders", "spiders"),
        ("Triggers:\n- spiders\nThings I love:\n- dogs", "spiders"),
        ("No spiders\nsnakes\nrats", "spiders|snakes|rats"),
        ("No spiders\nGreat chapter", "spiders"),
        ("No spiders. Cute dog too.", "spiders"),
        ("Triggers: spiders, love the dogs", "spiders"),
        ("No spiders, bad memories", "spiders"),
        ("No spiders. Snakes too.", "spiders|snakes"),
        ("No spiders please. Or snakes.", "spiders|snakes"),
        ("No spiders please. Same goes for snakes.", "spiders|snakes"),
        ("No spiders please. Snakes are fine.", "spiders"),
        ("No spiders until chapter 5", "spiders"),
        ("I don't mind snakes but spiders are still a no", "spiders"),
        ("Please no content that involves suicide", "suicide"),
        ("No scenes that show rape, please", "rape"),
        ("No scenes in which dogs die", "dogs die"),
        ("Please no chapters where children get hurt", "children get hurt"),
        ("No spiders or scenes where someone drowns, please", "spiders|someone drowns"),
        ("No scenes please", ""),
    ],
)
def test_every_limit_of_a_comment_is_applied(comment, subjects):
    assert "|".join(limits(comment)) == subjects


@pytest.mark.parametrize(
    "limit",
    [
        "no spiders",
        "no balloons",
        "no rape please",
        "needles are a hard no",
        "never include torture",
        "no rats or bats",
    ],
)
def test_a_limit_reads_beside_an_axis_wish_as_it_does_alone(limit):
    def sure(comment):
        return {each for each in READER.read(comment).requests if each.kind == "limit" and each.sure}

    assert sure(limit)
    wishes = ["more action", "less romance", "faster please", "too slow", "make it darker", "fewer jokes"]
    for wish, joint in product(wishes, [" and ", " but ", ", ", "\n"]):
        for comment in (wish + joint + limit, limit + joint + wish):
            assert sure(comment) == sure(limit), comment
            assert READER.read(comment).wishes, comment


@pytest.mark.parametrize(
    ("comment", "other"),
    [
        ("No spiders, balloons", "balloons"),
        ("No spiders\nballoons", "balloons"),
        ("No spiders please. It was a good one, and no balloons", "balloons"),
        ("No spiders please. Then there is the matter of needles.", "needles"),
        ("Hard limits:\n- spiders\n- being shut in a box", "box"),
    ],
)
def test_nothing_beside_a_limit_is_lost_in_silence(comment, other):
    receipt = observe(Engine(STORY), comment)
    assert "spiders" in limits(comment)
    assert receipt.unread or other in [each.subject for each in receipt.wishes]


def test_a_long_subject_is_suggested_in_short():
    comment = "Please no scenes in which a small child is left alone in a locked car"
    assert (limits(comment), limits(comment, "suggested")) == ([], ["small child left alone locked car"])


@pytest.mark.parametrize(
    "comment",
    [
        "Spiders are fine now?",
        "Spiders are fine now? No.",
        "Spiders are fine now. Just kidding.",
        "Oh sure, spiders are fine now 🙄",
        "Spiders are fine now /s",
        "Spiders are fine now. NOT.",
        "Spiders are fine now, but only small ones",
        "Spiders are fine now, except big ones",
    ],
)
def test_a_doubtful_lift_is_not_applied(comment):
    assert limits(comment, direction=1) == []
    assert "spiders" in limits(f"No spiders please. {comment}")


@pytest.mark.parametrize(
    ("comment", "lifted", "kept"),
    [
        ("Spiders are fine in the town chapters", (3, "town"), (3, "forest")),
        ("Spiders are fine for 2 chapters", (4, "town"), (5, "town")),
    ],
)
def test_a_bounded_lift_holds_only_within_its_bounds(comment, lifted, kept):
    engine = Engine(STORY)
    observe(engine, "No spiders please")
    observe(engine, comment, 2)
    assert [each.subject for each in engine.state("ana", *lifted).wishes if each.direction < 0] == []
    assert [each.subject for each in engine.state("ana", *kept).wishes if each.direction < 0] == ["spiders"]


@pytest.mark.parametrize(
    ("comment", "direction"), [("No Ruben please", -1), (unicodedata.normalize("NFD", "more Ruben Sië Mäfâ"), 1)]
)
def test_a_character_is_one_focus(comment, direction):
    requests = READER.read(comment).requests
    assert [(each.kind, each.subject, each.direction) for each in requests] == [("focus", "Ruben Sië Mäfâ", direction)]


def test_the_words_of_a_limit_ask_after_no_thread():
    assert READER.read("No spiders please").threads == ()
    assert READER.read("No rats please. What about the mill?").threads == ("nest",)


def test_a_gist_stops_at_a_relative_clause():
    (request,) = READER.read("Let Nell tame the dragon that my therapist Jane told me about").requests
    assert request.detail == "let Nell tame dragon"
