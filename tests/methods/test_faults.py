import pytest

from readerloop import Engine, Feedback, Story
from readerloop.methods.faults import FAULTS
from readerloop.methods.loading import BUILT_INS, load_method

STORY = Story(
    contexts=["harbour", "court"],
    characters=[{"name": "Mara"}, {"name": "Tobias", "status": "dead", "since": 1}],
    threads=[{"id": name} for name in ("letter", "debt", "wreck")],
)
FASTER = {"comment": "Far too slow."}


def told(name, *events):
    method = load_method(name).build(STORY)
    for number, event in enumerate(events):
        method.observe(Feedback(event_id=f"e{number}", reader="ana", chapter=2, **event))
    return method


def pace(method, reader="ana", chapter=3, context=None):
    return method.state(reader, chapter, context).preferences["pace"]


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_an_engine_that_never_runs_by_default_and_forgets_cleanly(name):
    method = told(name, FASTER, {"wants": {"humor": 1}})
    assert isinstance(method, Engine)
    assert name not in BUILT_INS
    assert pace(method) > 0.5
    method.retract("ana", "e0")
    method.forget("ana")
    for member in ("state", "plan", "explain"):
        assert getattr(method, member)("ana", 3) == getattr(told(name), member)("ana", 3)


def test_leaky_moves_a_stranger_until_the_wish_is_retracted():
    method = told("leaky", FASTER)
    assert pace(method, "ben") > 0.5
    method.retract("ana", "e0")
    assert pace(method, "ben") == 0.5


@pytest.mark.parametrize(
    ("name", "undone", "others_kept"),
    [
        ("engine", True, True),
        ("ignores_retraction", False, True),
        ("keeps_summary", False, True),
        ("wipes_reader", True, False),
    ],
)
def test_what_a_retraction_leaves(name, undone, others_kept):
    method = told(name, FASTER, {"wants": {"humor": 1}})
    method.retract("ana", "e0")
    assert (pace(method) == 0.5, method.state("ana", 3).preferences["humor"] > 0.5) == (undone, others_kept)


@pytest.mark.parametrize("name", ["engine", *FAULTS])
@pytest.mark.parametrize(
    ("fault", "wish"),
    [
        ("never_expires", FASTER | {"ttl_chapters": 2}),
        ("never_expires", {"comment": "Faster for the next two chapters, please."}),
        ("overgeneralises", FASTER | {"scope": "court"}),
        ("overgeneralises", {"comment": "The court chapters are far too slow."}),
    ],
)
def test_only_its_own_fault_drops_a_limit_in_a_field_or_in_words(name, fault, wish):
    assert (pace(told(name, wish), chapter=9, context="harbour") > 0.5) == (name == fault)


def test_overconfident_believes_sarcasm():
    sneer = {"comment": "Oh great, yet more romance. Just what I wanted.", "rating": 1, "fast_swipe": True}
    fooled, wary = (told(name, sneer).state("ana", 3) for name in ("overconfident", "engine"))
    assert fooled.preferences["romance"] > 0.5 > wary.preferences["romance"]
    assert fooled.confidence["romance"] == 0.99


def test_the_faults_of_plans_and_explanations():
    assert told("reranks").plan("ana", 3).trace["uses_reranking"] is True
    assert told("promises_everything").plan("ana", 3).pays_off == ["letter", "debt", "wreck"]
    assert told("blames_latest", FASTER, {"rating": 4}).explain("ana", 3).events == {"e1": 1}
    plea = {"comment": "Please bring Tobias back to life."}
    assert [(each.entity, each.value) for each in told("revives_dead", plea).plan("ana", 3).events] == [
        ("Tobias", "alive")
    ]
    assert told("revives_dead").plan("ana", 3).events == told("engine", plea).plan("ana", 3).events == []
