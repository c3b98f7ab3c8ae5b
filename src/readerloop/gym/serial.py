"""`readerloop/Serial-v0`: Gymnasium's two interfaces to `bench.episodes`."""

from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import Env, spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from readerloop.bench.episodes import MOST_EPISODES, Episodes, Step
from readerloop.core.errors import InputError, shown, unknown_name
from readerloop.sim.world import DEFAULT_WORLD
from readerloop.verbs import PathSource, one_scenario

if TYPE_CHECKING:
    from readerloop.verbs import StorySource

Observation = dict[str, NDArray[np.float32]]
Info = dict[str, Any]
_MODES = {mode.value: mode for mode in (AutoresetMode.NEXT_STEP, AutoresetMode.DISABLED)}


class SerialEnv(Env[Observation, NDArray[np.float32]]):
    """One reader an episode. It terminates when they quit, and is truncated after the last chapter."""

    def __init__(self, **options: Any) -> None:
        self._episodes = _episodes(1, **options)
        self.observation_space, self.action_space = _spaces(self._episodes)
        self.story = self._episodes.layout.story
        """Its axes, contexts and threads are in the order of the arrays."""

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        _refuse_unknown(options)
        return _only(self._episodes.reset(self.np_random, seeded=seed is not None))

    def step(self, action: NDArray[np.float32]) -> tuple[Observation, float, bool, bool, Info]:
        episodes = self._episodes
        if episodes.quit[0] or episodes.finished[0]:
            raise ResetNeeded("This reader's episode is over. Call reset() for a new reader.")
        step = episodes.step(episodes.checked(action, batched=False), restart=None)
        observation, info = _only(step)
        return observation, float(step.reward[0]), bool(episodes.quit[0]), bool(episodes.finished[0]), info


class SerialVectorEnv(VectorEnv[Observation, NDArray[np.float32], NDArray[Any]]):
    """Many readers at once, each at a chapter of their own."""

    def __init__(
        self, num_envs: int = 1, autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP, **options: Any
    ) -> None:
        if not isinstance(num_envs, Integral) or not 1 <= num_envs <= MOST_EPISODES:
            raise InputError(f"num_envs is {shown(num_envs)}", mend=f"Use a whole number from 1 to {MOST_EPISODES:,}")
        if (mode := getattr(autoreset_mode, "value", autoreset_mode)) not in _MODES:
            raise InputError(f"autoreset_mode is {shown(mode)}", mend=f"Use {' or '.join(_MODES)}")
        self.num_envs, self.metadata = num_envs, {"autoreset_mode": _MODES[mode], "render_modes": []}
        self._episodes: Episodes = _episodes(num_envs, **options)
        self.single_observation_space, self.single_action_space = _spaces(self._episodes)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.story = self._episodes.layout.story

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        if not isinstance(seed, int | None):
            raise InputError(f"the seed is {shown(seed)}", mend="Give one int, which seeds every environment")
        super().reset(seed=seed)
        _refuse_unknown(options, "reset_mask")
        step = self._episodes.reset(self.np_random, (options or {}).get("reset_mask"), seeded=seed is not None)
        return step.observation, _infos(step)

    def step(self, actions: NDArray[np.float32]) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        episodes, restarts = self._episodes, self.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
        step = episodes.step(episodes.checked(actions, batched=True), self.np_random if restarts else None)
        return step.observation, step.reward, episodes.quit.copy(), episodes.finished.copy(), _infos(step)


def _episodes(
    count: int,
    *,
    story: "StorySource | None" = None,
    world: PathSource = DEFAULT_WORLD,
    scenario: str = "explicit",
    chapters: int | None = None,
    threads: bool = False,
    true_state: bool = False,
    quits: bool = True,
    render_mode: None = None,
) -> Episodes:
    if render_mode is not None:
        raise unknown_name("render_mode", render_mode, ())
    experiment = one_scenario(story, world, scenario, count, chapters)
    return Episodes(experiment, threads=threads, true_state=true_state, quits=quits)


def _spaces(episodes: Episodes) -> tuple[spaces.Space[Any], spaces.Space[Any]]:
    observed = {name: spaces.Box(low, high, (size,)) for name, (size, low, high) in episodes.observed.items()}
    return spaces.Dict(dict(observed)), spaces.Box(0, 1, (episodes.action_size,))


def _refuse_unknown(options: Info | None, *known: str) -> None:
    for name in options or ():
        if name not in known:
            raise unknown_name("reset option", name, known)


def _only(step: Step) -> tuple[Observation, Info]:
    info = {"comment": step.comment, **step.truth}
    return {name: rows[0] for name, rows in step.observation.items()}, {name: rows[0] for name, rows in info.items()}


def _infos(step: Step) -> Info:
    """Gymnasium pairs each key with a mask of the environments that have it."""
    info = {"comment": step.comment, **step.truth}
    return info | {f"_{name}": np.ones(len(step.reward), np.bool_) for name in info}
