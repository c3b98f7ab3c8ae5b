"""Probes: does a wish help where it applies, and do no harm where it does not?

Each reader is given a need on their most important axis, for one context or for two chapters, that points away from
their general taste. One instance is told of it, and its twin is not.
"""

import numpy as np

from readerloop.bench.arms import plan_for
from readerloop.bench.experiment import PROBED_READERS
from readerloop.bench.measures import Measurement, Probe, Row
from readerloop.bench.summary import Sample
from readerloop.blocks import FeedbackBlock, Floats
from readerloop.metrics import uplift
from readerloop.metrics.intervals import combined
from readerloop.sim.remarks import Remarks, voice

_NEED, _HOLDS_FOR = 0.3, 2


def _probe(probe: Probe) -> dict[str, Floats]:
    arms = probe.arms.first(PROBED_READERS)
    readers, layout = arms.opened.readers, arms.layout
    everyone, chapter, context = (
        np.arange(len(readers)),
        readers.chapter - 1,
        readers.serial.context[readers.chapter - 1],
    )
    elsewhere = (context + 1) % len(layout.contexts)
    scoped = (everyone % 2 == 0) & (elsewhere != context)
    cell = readers.who.importance.argmax(axis=0), everyone
    usual, general = layout.defaults(len(readers)), readers.twist.ideal(chapter, context)
    gap = np.where((general - usual)[cell] > 0, -_NEED, _NEED).astype(np.float32)
    needed = general.copy()
    needed[cell] = (usual[cell] + gap).clip(0, 1)

    remarks = Remarks.of(everyone, cell[0], gap, readers.draws, "probe")
    remarks.scope[scoped], remarks.ttl_chapters[~scoped] = context, _HOLDS_FOR
    wish = FeedbackBlock.blank("probe", chapter, context, usual)
    voice(remarks, readers.serial.phrases, wish)
    silence = FeedbackBlock.blank("probe", chapter, context, usual)

    def rewards(event: FeedbackBlock) -> Floats:
        learner = arms.taught(probe.method, "probe")
        learner.take(event)
        places = (chapter + 1, context), (chapter + 1, elsewhere), (chapter + 1 + _HOLDS_FOR, context)
        applies, other_context, expired = (plan_for(learner, layout, *place).axes for place in places)
        learner.clear()
        return np.array(
            [readers.worth(applies, needed), readers.worth(np.where(scoped, other_context, expired), general)]
        )

    untold = rewards(silence)  # first, so that nothing of the wish can reach it
    gain, anti_gain = rewards(wish) - untold
    return {"probes": np.ones(len(readers)), "probe gain": gain, "probe harm": uplift.harms(anti_gain)}


def _estimates(sample: Sample, subject: str) -> Row:
    gain, harm = (sample.rate(subject, f"probe {part}", "probes", "", "probes") for part in ("gain", "harm"))
    return {"selectivity": combined(uplift.net_gain, gain, harm), "probe_gain": gain, "anti_probe_harm": harm}


MEASUREMENT = Measurement(order=40, probe=_probe, estimates=_estimates)
