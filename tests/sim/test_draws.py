import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from readerloop.sim.draws import Draws, as_weighted_choice


@given(st.integers(), st.integers(0, 10**8), st.integers(1, 9), st.integers(0, 99))
def test_a_draw_depends_on_its_address_alone(seed, reader, count, chapter):
    alone = Draws.of(seed, "s", range(reader, reader + 1)).uniform("p", chapter, count)
    among_others = Draws.of(seed, "s", range(reader, reader + 7)).uniform("p", chapter, count + 3)
    assert np.array_equal(alone[:, 0], among_others[:count, 0])


def test_each_part_of_the_address_gives_independent_uniform_draws():
    readers = range(50_000)
    rows = np.vstack(
        [
            Draws.of(0, "s", readers).uniform("p", 1, 8),
            Draws.of(1, "s", readers).uniform("p", 1),
            Draws.of(0, "t", readers).uniform("p", 1),
            Draws.of(0, "s", readers).uniform("q", 1),
            Draws.of(0, "s", readers).uniform("p", 2),
            Draws.of(0, "s", range(1, 50_001)).uniform("p", 1),
        ]
    )
    assert rows.min() > 0
    assert rows.max() < 1
    assert np.allclose(np.quantile(rows, [0.1, 0.5, 0.9], axis=1).T, [0.1, 0.5, 0.9], atol=0.01)
    assert np.abs(np.corrcoef(rows) - np.eye(len(rows))).max() < 0.02


def test_normal_draws_are_standard():
    draws = Draws.of(0, "s", range(100_000)).normal("p")
    assert abs(draws.mean()) < 0.01
    assert abs(draws.std() - 1) < 0.01


def test_weighted_choice_follows_the_weights():
    uniform = Draws.of(0, "s", range(40_000)).uniform("p")[0]
    chosen = as_weighted_choice(uniform, np.repeat([[1.0], [0.0], [3.0]], 40_000, axis=1))
    assert np.allclose(np.bincount(chosen) / 40_000, [0.25, 0, 0.75], atol=0.01)


@pytest.mark.parametrize("options", [1, 8, 300])
@pytest.mark.parametrize("shape", [(50,), (2, 50), (2, 0)])
def test_weighted_choice_inverts_the_running_sum(options, shape):
    random = np.random.default_rng(0)
    weights, uniform = random.random((options, shape[-1]), np.float32), random.random(shape, np.float32)
    running = weights.cumsum(axis=0)
    expected = (running < (uniform * running[-1])[..., None, :]).sum(axis=-2)
    assert np.array_equal(as_weighted_choice(uniform, weights), expected)
    assert np.array_equal(weights.cumsum(axis=0), running)


def test_a_seed_keeps_its_draws():
    levels = Draws.of(3, "s", range(7, 9)).levels("p", 2, 5)
    assert levels.T.tolist() == [[27972, 51888, 28618, 64456, 64122], [41210, 5663, 8947, 52146, 44876]]
