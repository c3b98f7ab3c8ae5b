"""Response curves: how far a chapter misses a reader, from 0 (not at all) to 1. The three differ in form."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from readerloop.blocks import Floats, sigmoid
from readerloop.core.records import Record

Width = Annotated[float, Field(ge=0.001, le=10)]


class _Curve(Record):
    def felt(self, gap: Floats, linkage: Floats) -> Floats:
        """The gap between ideal and chapter on each axis, as the reader feels it and would complain of it."""
        return gap


class Distance(_Curve):
    """Pleasure falls smoothly with the weighted distance from an ideal."""

    form: Literal["distance"]
    width: Width

    def miss(self, felt: Floats, importance: Floats) -> Floats:
        squared = np.einsum("ar,ar,ar->r", felt, felt, importance)
        miss: Floats = 1 - np.exp(squared * (-0.5 / self.width**2))
        return miss


class DealBreaker(_Curve):
    """Anything within a tolerance will do, and one axis beyond it can spoil the chapter."""

    form: Literal["deal_breaker"]
    tolerance: Width
    softness: Width
    veto: Width
    """Times an axis's importance, the share of pleasure that a breach of it takes."""

    def miss(self, felt: Floats, importance: Floats) -> Floats:
        lost = np.abs(felt)
        lost -= self.tolerance
        lost *= 1 / self.softness
        sigmoid(lost, out=lost)
        at_stake = self.veto * importance
        lost *= at_stake.clip(0, 1, out=at_stake)
        miss: Floats = 1 - np.subtract(1, lost, out=lost).prod(axis=0)
        return miss


class Interacting(_Curve):
    """How much of one axis a reader wants depends on the next, and every step away costs the same."""

    form: Literal["interacting"]
    width: Width
    coupling: Annotated[float, Field(ge=0, lt=1)]

    def felt(self, gap: Floats, linkage: Floats) -> Floats:
        felt = self.coupling * linkage
        felt[:-1] *= gap[1:]
        felt[-1] *= gap[0]
        felt += gap
        return felt

    def miss(self, felt: Floats, importance: Floats) -> Floats:
        miss: Floats = 1 - np.exp(np.einsum("ar,ar->r", importance, np.abs(felt)) * (-1 / self.width))
        return miss


Response = Annotated[Distance | DealBreaker | Interacting, Field(discriminator="form")]
