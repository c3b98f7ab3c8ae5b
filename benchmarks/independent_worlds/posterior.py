"""The informed posterior: it knows the world's prior and likelihood, and plans the mean of each reader's ideal.

It never explores, so it is a strong reference and no upper bound. Each reader has particles of their own. When their
weights grow uneven they are resampled, and moved by Metropolis steps against the whole history.
"""

import numpy as np

from .world import Array, Signals, World

PARTICLES = 384
MOVES = 4
STRIDE = 0.85
"""The share of the particles' spread that a proposal draws afresh."""


class Posterior:
    def __init__(self, world: World, readers: int, particles: int = PARTICLES) -> None:
        self._world, self._rng = world, np.random.default_rng(0)
        half = self._rng.standard_normal((world.traits, readers, particles // 2), np.float32)
        self._traits = np.concatenate([half, -half], axis=-1)
        self._fit = np.zeros(self._traits.shape[1:], np.float32)
        self._weights = np.full_like(self._fit, 1 / (2 * half.shape[-1]))
        self._history: list[Signals] = []

    def plan(self, chapter: int) -> Array:
        return np.asarray((self._world.readers(self._traits).ideal * self._weights).sum(axis=-1))

    def variance(self) -> Array:
        """Axis by reader. Where the particles have converged, its mean is that of the plan's squared error."""
        ideal = self._world.readers(self._traits).ideal
        return np.asarray((ideal**2 * self._weights).sum(axis=-1) - (ideal * self._weights).sum(axis=-1) ** 2)

    def observe(self, chapter: int, seen: Signals) -> None:
        self._history.append(seen)
        fit = self._world.log_likelihood(self._world.readers(self._traits), seen)
        self._fit += fit
        self._weights *= np.exp(fit - fit.max(axis=1, keepdims=True))
        self._weights /= self._weights.sum(axis=1, keepdims=True)
        effective = 1 / (self._weights**2).sum(axis=1)
        uneven = np.flatnonzero(effective < fit.shape[1] / 2)
        if uneven.size:
            self._renew(uneven)

    def _renew(self, who: Array) -> None:
        kept = self._resampled(self._weights[who])
        traits, fit = self._traits[:, who[:, None], kept], self._fit[who[:, None], kept]
        history = [seen.of(who) for seen in self._history]
        centre, spread = traits.mean(axis=-1, keepdims=True), 0.1 + 0.9 * traits.std(axis=-1, keepdims=True)

        def prior_over_proposal(points: Array) -> Array:
            return np.asarray(0.5 * (((points - centre) / spread) ** 2 - points**2).sum(axis=0))

        for _ in range(MOVES):  # Crank-Nicolson proposals, which leave the normal of `centre` and `spread` as it is
            noise = self._rng.standard_normal(traits.shape, np.float32)
            proposed = centre + (1 - STRIDE**2) ** 0.5 * (traits - centre) + STRIDE * spread * noise
            particles = self._world.readers(proposed)
            proposed_fit = sum(self._world.log_likelihood(particles, seen) for seen in history)
            log_odds = proposed_fit - fit + prior_over_proposal(proposed) - prior_over_proposal(traits)
            accepted = log_odds > -self._rng.standard_exponential(fit.shape, np.float32)
            traits, fit = np.where(accepted, proposed, traits), np.where(accepted, proposed_fit, fit)
        self._traits[:, who], self._fit[who], self._weights[who] = traits, fit, 1 / fit.shape[1]

    def _resampled(self, weights: Array) -> Array:
        """Systematic resampling: for each reader, the particles that go on."""
        readers, particles = weights.shape
        edges = weights.cumsum(axis=1, dtype=np.float64)
        reached = np.floor(edges / edges[:, -1:] * particles + self._rng.random((readers, 1))).astype(np.intp)
        copies = np.diff(reached, axis=1, prepend=0)
        return np.repeat(np.tile(np.arange(particles), readers), copies.ravel()).reshape(weights.shape)
