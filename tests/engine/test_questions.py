from readerloop import Engine, Story

RANGES = {"pace": (0.4, 0.6), "humor": (0.5, 0.5), "romance": (0, 1), "action": (0.1, 0.9), "dialogue": (0.2, 0.8)}
AXES = {axis: {"default": 0.5, "min": low, "max": high} for axis, (low, high) in RANGES.items()}


def told(**said):
    engine = Engine(Story(axes=AXES))
    engine.observe({"event_id": "e1", "reader": "ana", "chapter": 0, **said})
    return engine


def test_it_asks_about_the_widest_axes_before_chapter_1_alone():
    assert told().ask("ana", 1) == ["romance", "action", "dialogue"]
    assert told().ask("ana", 2) == []


def test_answers_bring_no_further_questions_until_they_are_retracted():
    assert told(wants={"action": 1}).ask("ana", 1) == ["romance", "dialogue"]
    engine = told(wants={"romance": 1, "action": -1, "dialogue": 1})
    assert engine.ask("ana", 1) == []
    engine.retract("ana", "e1")
    assert engine.ask("ana", 1) == engine.ask("ben", 1) != []


def test_it_does_not_ask_about_what_cannot_change():
    limit = {"kind": "limit", "subject": "romance", "direction": -1}
    assert told(wishes=[limit]).ask("ana", 1) == ["pace", "action", "dialogue"]
    assert Engine(Story(adapts=["limit"])).ask("ana", 1) == []
    assert Engine(Story(axes={axis: AXES[axis] for axis in ("pace", "humor")})).ask("ana", 1) == ["pace"]
