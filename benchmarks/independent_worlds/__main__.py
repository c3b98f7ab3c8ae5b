"""The engine's NCFU in the independent worlds, beside the step rule's and the informed posterior's. All simulated.

Run `python -m benchmarks.independent_worlds`. Errors are standard errors, paired by reader. "error/doubt" is the
posterior's last squared error over its own variance: it nears 1 as the particles grow in number.
"""

import argparse
from collections.abc import Sequence

import numpy as np

from readerloop.engine.model.settings import EngineSettings

from . import DEVELOPMENT, Estimate, Posterior, StepRule, Trial, World, engine
from .methods import trained_prior
from .posterior import PARTICLES
from .trial import READERS

COLUMNS = ("engine", "no swing", "trained", "step rule", "posterior", "engine - step", "trained - step")


def measure(world: World, readers: int, particles: int, seed: int) -> tuple[list[Estimate], float]:
    trial, posterior = Trial(world, readers, seed), Posterior(world, readers, particles)
    ours, stepped, informed = trial.gains(engine()), trial.gains(StepRule), trial.gains(lambda _: posterior)
    still, trained = trial.gains(engine(EngineSettings(swing=0))), trial.gains(engine(prior=trained_prior(world)))
    columns = ours, still, trained, stepped, informed, ours - stepped, trained - stepped
    error = (posterior.plan(world.chapters + 1) - trial.readers.ideal) ** 2
    return list(map(trial.ncfu, columns)), float(error.mean() / posterior.variance().mean())


def mean(estimates: Sequence[Estimate]) -> Estimate:
    """Over these very worlds, whose readers are drawn apart."""
    values, errors = np.array(estimates).T
    return Estimate(float(values.mean()), float(np.linalg.norm(errors) / errors.size))


def show(name: str, cells: Sequence[object]) -> None:
    print(f"{name:16}" + "".join(f"{cell!s:>18}" for cell in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--held-out", action="store_true", help="run the worlds that are kept for a frozen engine")
    parser.add_argument("--readers", type=int, default=READERS)
    parser.add_argument("--particles", type=int, default=PARTICLES)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.readers < 2 or options.particles < 2 or options.seed < 0:
        parser.error("give at least 2 readers and 2 particles, and a seed of 0 or more")
    worlds: Sequence[World] = DEVELOPMENT
    if options.held_out:
        from .held_out import HELD_OUT

        worlds = HELD_OUT
    show("simulated NCFU", [*COLUMNS, "error/doubt"])
    rows = []
    for world in worlds:
        figures, calibration = measure(world, options.readers, options.particles, options.seed)
        show(world.name, [*figures, f"{calibration:.2f}"])
        rows.append(figures)
    show("mean", [mean(column) for column in zip(*rows, strict=True)])


if __name__ == "__main__":
    main()
