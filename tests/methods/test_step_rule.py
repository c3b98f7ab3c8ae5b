import pytest

from readerloop import Feedback, Story
from readerloop.methods.loading import BASELINES


def test_each_wish_is_one_step_however_it_is_put_and_whatever_the_chapter_was():
    method = BASELINES["step_rule"].build(Story(axes={"pace": 0.5, "humor": 0.5}))
    events = [{"wants": {"pace": 1}}, {"comment": "Way too much humor."}, *2 * [{"wants": {"pace": 1}}]]
    levels = []
    for chapter, said in enumerate(events, 1):
        method.observe(Feedback(event_id=f"e{chapter}", reader="a", chapter=chapter, axes={"pace": 0.1}, **said))
        preferences = method.state("a", chapter + 1, None).preferences
        levels += [preferences["pace"], preferences["humor"]]
    assert levels == pytest.approx([0.7, 0.5, 0.7, 0.3, 0.9, 0.3, 1, 0.3], abs=1e-6)
