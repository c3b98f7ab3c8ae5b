import json

import pytest

from readerloop import InputError
from readerloop.sim.world import load_world, shipped_worlds


def test_three_worlds_differ_in_form_and_one_is_held_out():
    worlds = [load_world(name) for name in shipped_worlds()]
    assert len({world.response.form for world in worlds}) == 3
    assert [world.name for world in worlds if world.held_out] == ["interacting"]


def test_a_saved_world_loads_the_same(tmp_path):
    path = tmp_path / "mine.json"
    path.write_text(load_world().model_dump_json(), encoding="utf-8-sig")
    assert load_world(str(path)).digest == load_world().digest


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda world: world.update(format_version=2), "Upgrade readerloop"),
        (lambda world: world.pop("format_version"), "not a world. Name a file that `readerloop fit` wrote"),
        (lambda world: world["response"].update(form="Distance"), "form 'Distance'. Did you mean 'distance'"),
        (lambda world: world.pop("habits"), "world.habits is missing"),
        (lambda world: world["habits"].update(comment_rate=3), r"mine.json:\d+: world.habits.comment_rate is 3"),
        (lambda world: world["behaviour"].update(stars=[0, 1, 2, 3]), "should fall"),
        (lambda world: world.update(segments={"all": {"share": 1}}), "No segment may be named"),
    ],
)
def test_a_bad_world_is_refused_with_the_place(tmp_path, change, message):
    world = load_world().model_dump()
    change(world)
    (tmp_path / "mine.json").write_text(json.dumps(world, indent=1))
    with pytest.raises(InputError, match=message):
        load_world(str(tmp_path / "mine.json"))


def test_a_misspelt_key_is_refused_at_its_own_line(tmp_path):
    text = load_world().model_dump_json(indent=1).replace('"comment_rate"', '"coment_rate"')
    (tmp_path / "mine.json").write_text(text)
    with pytest.raises(InputError, match="coment_rate is not a known field") as refusal:
        load_world(str(tmp_path / "mine.json"))
    assert "coment_rate" in text.splitlines()[refusal.value.line - 1]


def test_an_unknown_world_gets_the_nearest_name():
    with pytest.raises(InputError, match="Did you mean 'deal_breaker'"):
        load_world("dealbreaker")
