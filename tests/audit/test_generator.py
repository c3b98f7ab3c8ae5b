from collections import Counter
from random import Random

import pytest

from readerloop.audit.bounds import Bounds
from readerloop.audit.canaries import Mark
from readerloop.audit.generator import LOOK_ALIKES, PROFILES, Generator
from readerloop.audit.history import history_from
from readerloop.audit.rules import fates
from readerloop.audit.wishes import LIFTABLE, LIMIT, catalogue, typed_wishes
from readerloop.core.records import WISH_KINDS, Feedback
from readerloop.starter import example_story


def histories(seed):
    story = example_story()
    wishes, generator = (
        catalogue(story, ["Less soup"], Random(seed)) + typed_wishes(story),
        Generator(story, seed, {"forget"}, Bounds.of(story)),
    )

    def choose(random):
        return random.choice(wishes)

    usual = [generator.history(number, choose) for number in range(2 * len(PROFILES))]
    return [*usual, *generator.about_limits(0, choose, [LIMIT, LIFTABLE])]


@pytest.mark.parametrize("seed", range(8))
def test_histories_are_valid_seeded_and_leave_nothing_to_interpretation(seed):
    drawn = histories(seed)
    assert [[s.record for s in each] for each in drawn] == [[s.record for s in h] for h in histories(seed)]
    for history in drawn:
        assert [step.record for step in history_from([s.record for s in history])] == [s.record for s in history]
        named, erased, contents = set(), set(), {}
        for step in history:
            if step.call == "forget":
                erased |= {key for key in named if key[0] == step.reader}
            elif step.call != "ask":
                named.add(step.key)
            if step.event:
                assert step.key not in erased
                assert contents.setdefault(step.key, step.event) == step.event
                Feedback.parse(Mark(Random(0)).on_event(step.event).model_dump())
        canaries = [step.canary for step in dict.fromkeys(history) if step.canary]
        assert len(set(canaries)) == len(canaries)


def test_every_rule_field_and_pair_of_ids_comes_up():
    drawn = histories(0)
    asked = [each[: at + 1] for each in drawn for at, step in enumerate(each) if step.call == "ask"]
    assert min(Counter(fate for each in asked for fate in set(fates(each).values())).values()) >= 30
    assert {name for each in drawn for step in each if step.event for name in step.record} >= set(Feedback.model_fields)
    typed = [wish for each in drawn for step in each if step.event for wish in step.event.wishes or ()]
    assert {wish.kind for wish in typed} == set(WISH_KINDS)
    assert all(any(getattr(wish, name) for wish in typed) for name in ("scope", "expiry"))
    first_chapter = Feedback.model_json_schema()["properties"]["chapter"]["minimum"]
    assert min(step.chapter for each in drawn for step in each if step.event) == first_chapter
    assert {step.reader for each in drawn for step in each} >= {name for pair in LOOK_ALIKES for name in pair}
