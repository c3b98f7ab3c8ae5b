import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readerloop import Feedback, Story, load_story
from readerloop.starter import FOLDER
from readerloop.starter.method import MyMethod

STORY = Story()


def wish(event_id="e1", chapter=3, wants=None, **fields):
    return Feedback(event_id=event_id, reader="ana", chapter=chapter, wants=wants or {"pace": 1}, **fields)


def after(*events, story=STORY):
    method = MyMethod(story)
    for event in events:
        method.observe(event)
    return method


def moved(method, chapter=4, context=None, reader="ana"):
    return method.state(reader, chapter, context).preferences != STORY.axes


def test_follows_wishes_on_the_users_own_axes_and_ignores_others(tmp_path):
    (tmp_path / "story.yaml").write_text("axes: {gore: 0.1, banter: 0.6, lore: 0.3}")
    method = after(wish(wants={"gore": -1, "banter": 1, "pace": 1}), story=load_story(tmp_path / "story.yaml"))
    preferences = method.state("ana", 4, None).preferences
    assert preferences.keys() == {"gore", "banter", "lore"}
    assert (preferences["gore"], preferences["lore"]) == (0, 0.3)
    assert preferences["banter"] > 0.6


def test_a_wish_starts_with_the_next_chapter_and_expires():
    method = after(wish(ttl_chapters=2))
    assert [chapter for chapter in range(1, 9) if moved(method, chapter)] == [4, 5]


def test_a_scoped_wish_holds_only_in_its_context():
    method = after(wish(scope="hotel"))
    assert [context for context in ("hotel", "office", None) if moved(method, context=context)] == ["hotel"]


def test_readers_are_apart_and_can_be_forgotten():
    method = after(wish())
    method.forget("ben")
    method.retract("ben", "e1")
    assert moved(method)
    assert not moved(method, reader="ben")
    method.forget("ana")
    assert not moved(method)


@given(st.lists(st.tuples(st.integers(1, 5), st.sampled_from([-1, 1])), min_size=1, max_size=12))
def test_state_depends_only_on_the_live_events(wishes):
    mistake, *kept = [wish(f"e{i}", chapter, {"pace": sign}) for i, (chapter, sign) in enumerate(wishes)]
    method = after(mistake, *reversed(kept), *kept)
    method.retract("ana", mistake.event_id)
    assert method.state("ana", 6, None) == after(*kept).state("ana", 6, None)


@pytest.mark.slow
def test_scores_clearly_above_doing_nothing(cli):
    method = f"{FOLDER / 'method.py'}:MyMethod"
    done = cli("bench", method, "--scenario", "explicit", "--readers", 1000, "--format", "json")
    assert done.returncode == 0, done.stderr
    rows = {(r["subject"], r["scenario"], r["segment"], r["metric"]): r for r in json.loads(done.stdout)["results"]}
    assert rows[method, "all", "all", "ncfu"]["low"] > 0.05
