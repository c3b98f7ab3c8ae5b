"""Search for the engine's best settings, starting from the shipped ones.

It sees the world `distance`, train members of the family and the independent worlds for development, all at a seed
that no published figure uses. It raises the mean NCFU in the independent worlds, while `distance` stays where it was
and the engine leads the best baseline in each member. Each round fits a parabola to every figure along every setting,
and moves to where their sum is best.
"""

import argparse
from collections.abc import Callable
from dataclasses import asdict, replace

import numpy as np
from independent_worlds import DEVELOPMENT, Trial, engine
from tuning import TUNING_SEED, Rollout

from readerloop.blocks import Floats
from readerloop.engine.model.settings import EngineSettings
from readerloop.methods.built_in import EngineCohort
from readerloop.methods.loading import BASELINES, Method
from readerloop.sim.scenarios import DEFAULT_SCENARIOS

MEMBERS = 12
LEAD = 0.012
"""The least lead to aim for, which leaves room for members that were not seen."""
STEP = 0.35
"""A round changes the log of a setting by at most this much."""
FINE = {"swing": 0.1}


class Worlds:
    def __init__(self, readers: int) -> None:
        self._independent = [Trial(world, readers, TUNING_SEED) for world in DEVELOPMENT]
        self._distance = [Rollout("distance", scenario, readers) for scenario in DEFAULT_SCENARIOS]
        self._members = [Rollout(f"family:train:{number}", "explicit", readers) for number in range(1, MEMBERS + 1)]
        self._best = [max(each.ncfu(BASELINES[name]) for name in BASELINES) for each in self._members]

    def figures(self, settings: EngineSettings) -> Floats:
        """The means in the independent worlds and in `distance`, and then the lead in each member."""
        method = Method("candidate", type, lambda layout, readers: EngineCohort(layout, readers, settings))
        independent = np.mean([trial.ncfu(trial.gains(engine(settings))).value for trial in self._independent])
        leads = [each.ncfu(method) - best for each, best in zip(self._members, self._best, strict=True)]
        return np.array([independent, np.mean([each.ncfu(method) for each in self._distance]), *leads])


def merit(figures: Floats, floor: float) -> float:
    independent, distance, leads = figures[0], figures[1], figures[2:]
    return float(independent + 0.5 * distance + 20 * min(distance - floor, 0) + np.minimum(leads - LEAD, 0).sum())


def improved(
    worlds: Worlds, settings: EngineSettings, names: list[str], score: Callable[[Floats], float]
) -> EngineSettings:
    def moved(steps: Floats) -> EngineSettings:
        factors = np.exp(steps * [FINE.get(name, STEP) for name in names])
        return replace(
            settings, **{n: float(f"{getattr(settings, n) * f:.3g}") for n, f in zip(names, factors, strict=True)}
        )

    here = worlds.figures(settings)
    up, down = (np.array([worlds.figures(moved(side * one)) for one in np.eye(len(names))]) for side in (1, -1))
    slope, curvature = (up - down) / 2, (up + down) / 2 - here

    def foreseen(steps: Floats) -> float:
        return score(here + steps @ slope + steps**2 @ curvature) - 3e-4 * float(steps @ steps)

    steps, rng = np.zeros(len(names)), np.random.default_rng(0)
    for _ in range(50_000):
        tried = (steps + rng.normal(0, 0.15, len(names)) * (rng.random(len(names)) < 0.15)).clip(-1, 1)
        steps = max(steps, tried, key=foreseen)
    return max((moved(share * steps) for share in (1, 0.6, 0)), key=lambda each: score(worlds.figures(each)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--readers", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--floor", type=float, help="The least NCFU in `distance`. By default, the shipped settings'.")
    parser.add_argument("names", nargs="*", help="The settings to search. By default, all.")
    options = parser.parse_args()
    worlds, settings = Worlds(options.readers), EngineSettings()
    start = worlds.figures(settings)
    print(start.round(3), flush=True)
    floor = options.floor or float(start[1])
    for _ in range(options.rounds):
        settings = improved(worlds, settings, options.names or list(asdict(settings)), lambda each: merit(each, floor))
        print(worlds.figures(settings).round(3), settings, flush=True)


if __name__ == "__main__":
    main()
