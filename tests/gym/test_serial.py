import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

import readerloop.gym  # noqa: F401
from readerloop import InputError, run_bench
from readerloop.bench.reference import reference_plan
from readerloop.blocks import Layout, StateBlock
from readerloop.sim.scenarios import SCENARIOS

ID = "readerloop/Serial-v0"


def rollout(envs, steps, seed=0):
    envs.action_space.seed(0)
    envs.reset(seed=seed)
    return [envs.step(0.3 + 0.4 * envs.action_space.sample()) for _ in range(steps)]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, {"scenario": "limits", "chapters": 3, "threads": True, "true_state": True}])
def test_it_passes_check_env(options):
    check_env(gymnasium.make(ID, **options).unwrapped)


@pytest.mark.slow
@pytest.mark.parametrize("scenario", [name for name, each in SCENARIOS.items() if not each.questions])
def test_every_scenario_stays_in_its_space(scenario):
    envs = gymnasium.make_vec(ID, 60, scenario=scenario, chapters=6)
    assert all(step[0] in envs.observation_space for step in rollout(envs, 8))


def test_a_scenario_whose_questions_it_cannot_put_is_refused():
    with pytest.raises(InputError, match="only bench can put the questions"):
        gymnasium.make(ID, scenario="asking")


def test_a_seed_repeats_and_no_seed_gives_new_readers():
    envs = gymnasium.make_vec(ID, 8, true_state=True)
    assert data_equivalence(rollout(envs, 4), rollout(envs, 4), exact=True)
    first, second = envs.reset(seed=1)[1], envs.reset()[1]
    assert not (first["true_preferences"] == second["true_preferences"]).all(axis=1).any()


def test_the_true_state_comes_only_when_asked_for_and_changes_nothing_else():
    plain, told = (rollout(gymnasium.make_vec(ID, 8, true_state=each), 3) for each in (False, True))
    assert set(plain[-1][4]) == {"comment", "_comment"}
    assert data_equivalence([step[:4] for step in plain], [step[:4] for step in told], exact=True)
    observation, _ = gymnasium.make_vec(ID, 8).reset(seed=0)
    assert all((rows == rows[0]).all() for rows in observation.values())


def test_each_reader_is_replaced_on_the_step_after_their_own_end():
    envs = gymnasium.make_vec(ID, 40, chapters=4)
    assert envs.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
    read, ended, quit_at, finishers = np.zeros(40), np.zeros(40, bool), set(), 0
    for observation, reward, terminated, truncated, _ in rollout(envs, 14):
        read = np.where(ended, 0, read + 1)
        assert (observation["progress"][:, 0] * 4 == read).all()
        assert not any(each[ended].any() for each in (reward, terminated, observation["axes"]))
        assert (truncated == ((read == 4) & ~terminated)).all()
        ended = terminated | truncated
        quit_at, finishers = quit_at | set(read[terminated]), finishers + truncated.sum()
    assert quit_at == {1, 2, 3, 4}
    assert finishers


def test_a_mask_resets_only_those_chosen():
    envs = gymnasium.make_vec(ID, 30, autoreset_mode="Disabled")
    before, _, terminated, _, _ = rollout(envs, 2)[-1]
    after, _ = envs.reset(options={"reset_mask": terminated})
    assert 0 < terminated.sum() < 30
    assert (after["axes"] == before["axes"] * ~terminated[:, None]).all()
    progress = envs.step(envs.action_space.sample())[0]["progress"][:, 0]
    assert (np.rint(progress * 40) == np.where(terminated, 1, 3)).all()


def test_one_environment_is_a_vector_of_one():
    single, vector = gymnasium.make(ID, chapters=1), gymnasium.make_vec(ID, 1, chapters=1)
    single.reset(seed=3), vector.reset(seed=3)
    action = np.full(8, 0.5)
    assert single.step(action)[1:4] == tuple(each[0] for each in vector.step(action[None])[1:4])
    with pytest.raises(gymnasium.error.ResetNeeded):
        single.step(action)


def test_wishes_in_comments_point_toward_the_true_taste():
    envs = gymnasium.make_vec(ID, 1500, true_state=True)
    truth = envs.reset(seed=0)[1]["true_preferences"]
    observation, *_, info = envs.step(np.full((1500, 8), 0.5))
    typed = (info["comment"] != "")[:, None] & (observation["wishes"] != 0)
    assert typed.sum() > 30
    assert (observation["wishes"] * (truth - 0.5) > 0)[typed].mean() > 0.8


def test_a_retraction_gives_back_an_earlier_wish():
    envs = gymnasium.make_vec(ID, 300, scenario="retraction", autoreset_mode="Disabled")
    first, _, third = (step[0] for step in rollout(envs, 3))
    taken_back = third["retracted"] != 0
    assert taken_back.sum() > 3
    assert np.isclose(third["retracted"], first["wishes"])[taken_back].mean() > 0.3


@pytest.mark.parametrize(
    ("action", "said"),
    [
        (np.full(7, 0.5), r"shape \(7,\)"),
        ([0.5] * 7 + [np.nan], r"action\[7\] is nan"),
        ([1.5] * 8, r"action\[0\] is 1.5"),
        ("faster", "not an array of numbers"),
        ([[0.5], 0.5], "not an array of numbers"),
    ],
)
def test_a_bad_action_is_refused(action, said):
    env = gymnasium.make(ID).unwrapped
    env.reset(seed=0)
    with pytest.raises(InputError, match=said):
        env.step(action)


@pytest.mark.parametrize(
    "options",
    [{"scenario": "explict"}, {"world": "x"}, {"chapters": 0}, {"chapters": 2.5}, {"autoreset_mode": "SameStep"}],
)
def test_a_bad_keyword_is_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        gymnasium.make_vec(ID, 2, **options)


@pytest.mark.slow
@pytest.mark.parametrize("quits", [True, False])
def test_the_mean_return_is_the_one_that_bench_reports(quits):
    readers, chapters = 8000, 10
    envs = gymnasium.make_vec(ID, readers, chapters=chapters, quits=quits)
    layout = Layout(envs.unwrapped.story)
    usual = StateBlock.of(layout.defaults(1))
    plans = np.array([reference_plan(layout, usual, chapter).axes[:, 0] for chapter in range(1, chapters + 2)])
    observation, _ = envs.reset(seed=0)
    returns, episode = np.zeros((2 * chapters + 2, readers)), np.zeros(readers, int)
    for _ in range(2 * chapters + 1):  # long enough for every environment's first two readers
        chapter = np.rint(observation["progress"][:, 0] * chapters).astype(int)
        observation, reward, terminated, truncated, _ = envs.step(plans[chapter])
        returns[episode, np.arange(readers)] += reward / chapters
        episode += terminated | truncated
        assert quits or not terminated.any()
    result = run_bench("no_update", scenario="explicit", readers=readers, chapters=chapters, sample=0)
    reported = result.figure("dynamic_return", "no_update")
    for each in returns[:2]:
        error = np.hypot(each.std() / np.sqrt(readers), (reported.high - reported.low) / 4)
        assert abs(each.mean() - reported.value) < 3 * error < 0.03 * reported.value
