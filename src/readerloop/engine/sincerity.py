"""How far to believe a comment, given its wording, what the reader did, and their record."""

import numpy as np

from readerloop.blocks import Floats, filled, sigmoid
from readerloop.engine.said import BUTTON, Wishes
from readerloop.engine.settings import Settings

_PRIOR_COMMENTS = 3.0
_KNOWN_CYNIC = -1.5


class Sincerity:
    def __init__(self, readers: int, settings: Settings) -> None:
        self._settings = settings
        self._ironic = filled(readers, settings.irony_rate * _PRIOR_COMMENTS)
        self._sincere = filled(readers, (1 - settings.irony_rate) * _PRIOR_COMMENTS)

    def weigh(self, wishes: Wishes, warmth: Floats) -> Floats:
        """From 1, take the wish as it stands, through 0, ignore it, to -1, do the opposite."""
        reader, settings = wishes.reader, self._settings
        contradiction = -wishes.tone * warmth[reader]
        logit = np.log(self._ironic[reader] / self._sincere[reader])
        doubt = sigmoid(logit + settings.irony_cue * wishes.irony + settings.irony_contradiction * contradiction)
        typed = wishes.strength != BUTTON
        doubt *= typed
        lasting = typed & ~wishes.local
        self._ironic[reader[lasting]] += doubt[lasting]
        self._sincere[reader[lasting]] += 1 - doubt[lasting]
        # Doubt alone only discounts a wish. Reversing it takes ironic words, or contradicted praise from a known cynic.
        reversible = (wishes.irony > 0) | ((wishes.tone > 0) & (contradiction > 0) & (logit > _KNOWN_CYNIC))
        weight: Floats = 1 - doubt - doubt * reversible
        return weight
