"""Simulated readers that share no code or constants with `readerloop.sim`, to try the engine away from home.

Sameness costs these readers nothing, and buttons carry their wishes. The `development` worlds may be tuned on. The
`held_out` worlds are for a frozen engine, and nothing imports them unasked.

    for world in DEVELOPMENT:
        trial = Trial(world)
        print(trial.ncfu(trial.gains(engine(settings))))

`Trial.gains` gives a plain array, so the slow one, that of `Posterior`, can be saved and used again with the same
world, number of readers and seed.
"""

from .development import DEVELOPMENT
from .methods import StepRule, engine
from .posterior import Posterior
from .trial import Estimate, Trial, ratio
from .world import World

__all__ = ["DEVELOPMENT", "Estimate", "Posterior", "StepRule", "Trial", "World", "engine", "ratio"]
