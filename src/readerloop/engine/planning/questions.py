"""What to ask a reader before the story."""

import numpy as np

from readerloop.blocks import Flags, Floats, Ints
from readerloop.core.records import MAX_QUESTIONS
from readerloop.engine.model.encoder import StateEncoder


def questions(encoder: StateEncoder, chapter: int, context: int, barred: Flags) -> Flags:
    """Axis by reader: those with the most room and the most doubt. `barred` are the axes that a limit rules out.

    Every round loses readers, and answers are worth most before anything else is known, so only chapter 1 has any.
    Each axis that the reader has spoken of takes the place of one question, so answering brings no further ones.
    """
    if chapter > 1:
        return np.zeros_like(barred)
    layout, tastes = encoder.layout, encoder.tastes
    spoken = (tastes.variance < encoder.prior.variance) | (tastes.overlay.at(chapter, context) != 0)
    worth = (layout.highest - layout.lowest) * np.sqrt(tastes.variance) * ~(spoken | barred)
    return worthiest(worth, MAX_QUESTIONS - spoken.sum(axis=0))


def worthiest(worth: Floats, most: Ints | int = MAX_QUESTIONS) -> Flags:
    """In each column, at most this many of the rows that are worth anything. The earlier row wins a tie."""
    rank = np.argsort(-worth, axis=0, kind="stable").argsort(axis=0)
    chosen: Flags = (rank < most) & (worth > 0)
    return chosen
