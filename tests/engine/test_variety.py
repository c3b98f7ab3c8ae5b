from dataclasses import replace

import numpy as np
import pytest

from readerloop import Engine, Story
from readerloop.blocks import NONE, Layout
from readerloop.comments import CommentReader
from readerloop.core.records import Feedback
from readerloop.engine.model.prior import Prior
from readerloop.engine.model.reader import ReaderModel
from readerloop.engine.model.settings import EngineSettings
from readerloop.engine.planning.guard import Guard
from readerloop.engine.planning.steering import steer

STORY = Story(contexts=["harbour", "court"])
COMMENTS, LAYOUT = CommentReader(STORY), Layout(STORY)
UNTRAINED = Prior.untrained(LAYOUT, EngineSettings())


def change(one, other):
    return np.mean([abs(one[axis] - other[axis]) for axis in one])


def swing(engine, chapter, context=None):
    return change(engine.plan("ana", chapter, context).axes, engine.plan("ana", chapter + 1, context).axes)


def told(*events):
    engine = Engine(STORY)
    for number, event in enumerate(events):
        engine.observe({"event_id": f"e{number}", "reader": "ana", "chapter": 3} | event)
    return engine


def with_prior(prior, **event):
    model = ReaderModel(LAYOUT, EngineSettings(), Guard(STORY), prior)
    model.apply(Feedback(event_id="e", reader="ana", chapter=1, **event), COMMENTS.read(""))
    return model.encoder


@pytest.mark.parametrize(
    ("comment", "directions"),
    [
        ("Every chapter feels the same", [1]),
        ("The chapters are starting to blur together.", [1]),
        ("More variety please", [1]),
        ("The tone is all over the place", [-1]),
        ("Pick a tone and stick with it", [-1]),
        ("I love how every chapter feels the same", []),
        ("It never gets monotonous", []),
        ("Her hair was all over the place", []),
        ("The ship keeps lurching, great scene", []),
    ],
)
def test_a_remark_on_variety_is_a_wish_of_form_and_moves_no_axis(comment, directions):
    reading = COMMENTS.read(comment)
    assert [(each.kind, each.subject, each.direction) for each in reading.requests] == [
        ("form", "variety", direction) for direction in directions
    ]
    assert not reading.wishes


def test_the_swing_follows_a_wish_only_while_and_where_it_holds():
    usual = swing(told(), 4)
    assert swing(told({"comment": "Mix it up!"}), 4) > 1.1 * usual
    steady = told({"comment": "The tone is all over the place", "scope": "court", "ttl_chapters": 2})
    assert swing(steady, 4, "court") < 0.6 * usual
    assert swing(steady, 4, "harbour") == usual
    assert swing(steady, 6, "court") == swing(told(), 6)
    steady.retract("ana", "e0")
    assert swing(steady, 4, "court") == usual


def test_ratings_teach_how_much_variety_a_reader_wants():
    def rated(after_change, after_sameness):
        rng, axes, events = np.random.default_rng(0), STORY.axes, []
        for chapter in range(1, 41):
            if changed := rng.random() < 0.5:
                axes = {axis: 0.5 + rng.choice([-0.12, 0.12]) for axis in axes}
            events.append({"chapter": chapter, "axes": axes, "rating": after_change if changed else after_sameness})
        return swing(told(*events), 41)

    assert rated(5, 2) > 1.2 * rated(4, 4) > 1.2**2 * rated(2, 5)


def test_the_swing_narrows_as_doubt_falls():
    known = told({"wants": dict.fromkeys(STORY.axes, 1)}, {"wants": dict.fromkeys(STORY.axes, -1)})
    assert swing(known, 4) < 0.8 * swing(told(), 4)


def test_a_crowd_that_never_tires_gets_no_swing():
    encoder = with_prior(replace(UNTRAINED, variety=0))
    assert (steer(encoder, 5, NONE, np.zeros(1, np.int8)).axes == LAYOUT.default).all()


def test_a_wish_carries_over_to_the_tastes_that_go_with_it():
    correlation = np.eye(len(LAYOUT.axes), dtype=np.float32)
    correlation[0, 1] = correlation[1, 0] = -0.5
    wants = {LAYOUT.axes[0]: 1}
    alone, linked = (
        (with_prior(replace(UNTRAINED, correlation=each), wants=wants).tastes.mean - LAYOUT.default)[:, 0]
        for each in (None, correlation)
    )
    assert linked[:2] == pytest.approx([alone[0], -0.5 * alone[0]], abs=1e-6)
    assert not linked[2:].any()


def test_an_answer_before_the_story_counts_for_less_than_a_button_after_a_chapter():
    guessed, pressed = (
        told({"chapter": chapter, "wants": {"pace": 1}}).state("ana", 2).preferences["pace"] for chapter in (0, 1)
    )
    assert 0.55 < guessed < pressed
