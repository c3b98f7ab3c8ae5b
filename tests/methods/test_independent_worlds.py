import numpy as np
import pytest

from benchmarks.independent_worlds import DEVELOPMENT, Posterior, StepRule, Trial, engine
from benchmarks.independent_worlds.world import LAYOUT, WORDS
from readerloop import Engine, Feedback


def test_the_public_engine_plans_as_the_array_form_does():
    world, count = DEVELOPMENT[3], 3
    readers, rng = Trial(world, count).readers, np.random.default_rng(0)
    cohort, public, presses = engine()(count), Engine(LAYOUT.story), 0
    for chapter in range(1, world.chapters + 1):
        seen = world.respond(readers, cohort.plan(chapter).copy(), rng)
        presses += np.count_nonzero(seen.wants)
        for reader in range(count):
            axes, stars, seconds, wants = (each.tolist() for each in seen.of(reader))
            levels = dict(zip(LAYOUT.axes, axes, strict=True))
            assert public.plan(f"r{reader}", chapter).axes == pytest.approx(levels, abs=1e-3)
            event = Feedback(
                event_id=f"e{chapter}",
                reader=f"r{reader}",
                chapter=chapter,
                axes=levels,
                continued=True,
                rating=None if np.isnan(stars) else stars,
                dwell_seconds=seconds,
                words=WORDS,
                wants={axis: way for axis, way in zip(LAYOUT.axes, wants, strict=True) if way} or None,
            )
            public.observe(event)
        cohort.observe(chapter, seen)
    assert presses > count


def test_the_posterior_beats_the_step_rule_and_knows_its_own_error():
    world, count = DEVELOPMENT[3], 150
    trial, posterior = Trial(world, count), Posterior(world, count)
    lead = trial.ncfu(trial.gains(lambda _: posterior) - trial.gains(StepRule))
    error = (posterior.plan(world.chapters + 1) - trial.readers.ideal) ** 2
    assert lead.value > 2 * lead.error
    assert error.mean() == pytest.approx(posterior.variance().mean(), rel=0.2)
