"""What a reader's model believes, as the record that an app is given."""

import numpy as np

from readerloop.core.records import UNTOUCHED_MOOD, ReaderState
from readerloop.engine.model.reader import DIGITS, ReaderModel


def state_of(model: ReaderModel, chapter: int, context: int) -> ReaderState:
    encoder, layout = model.encoder, model.encoder.layout
    state, urgency = encoder.state(chapter, context), encoder.expectations.urgency(chapter, context)[:, 0]
    levels = np.concatenate([state.preferences[:, 0], state.trust, state.fatigue, state.satisfaction])
    untouched = layout.story.axes | UNTOUCHED_MOOD
    values = {name: round(level, DIGITS) for name, level in zip(untouched, levels.tolist(), strict=True)}
    chances = zip(untouched, encoder.confidence(chapter, context)[:, 0].tolist(), strict=True)
    return ReaderState(
        preferences={axis: values[axis] for axis in layout.axes},
        trust=values["trust"],
        fatigue=values["fatigue"],
        satisfaction=values["satisfaction"],
        expectations=[layout.threads[each] for each in np.argsort(-urgency, kind="stable") if urgency[each]],
        confidence={name: round(p, DIGITS) for name, p in chances if values[name] != round(untouched[name], DIGITS)},
        wishes=model.wishes.live(chapter, layout.context_name(context)),
    )
