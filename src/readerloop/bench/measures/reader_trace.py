"""A chart of one reader's hidden preferences beside what the method believes of them."""

import numpy as np

from readerloop.bench.arms import Arm, Arms, Chart, Watch
from readerloop.bench.experiment import NO_UPDATE
from readerloop.bench.measures import Measurement, Probe
from readerloop.blocks import FeedbackBlock, Floats, PlanBlock
from readerloop.methods.cohort import Cohort
from readerloop.methods.loading import Method
from readerloop.sim.readers import Reaction

_TRACED_CHAPTERS, _TRACED_AXES = 100, 8


def _probe(probe: Probe) -> dict[str, Floats]:
    if probe.arms.is_charted and "state" in probe.members and probe.method.name != NO_UPDATE:
        probe.charts.append(("reader", _traced_reader(probe.method, probe.sample)))
    return {}


def _traced_reader(method: Method, arms: Arms) -> Chart:
    """The hidden and the believed preferences of whichever reader says most, on the axes that matter most to them."""
    learner = arms.instance(method, "trace")
    watch = _TraceWatch(learner)
    arms.met(learner, [watch], until=min(_TRACED_CHAPTERS, arms.fresh.readers.serial.chapters))
    reader = max(range(len(arms.fresh.readers)), key=lambda each: len(watch.said.get(each, ())))
    hidden, believed = (np.array(each, np.float64)[:, :, reader].T.round(3) for each in (watch.hidden, watch.believed))
    rows = np.argsort(-arms.fresh.readers.who.importance[:, reader], kind="stable")[:_TRACED_AXES]
    axes = {arms.layout.axes[row]: {"hidden": hidden[row].tolist(), "believed": believed[row].tolist()} for row in rows}
    return {"axes": axes, "comments": watch.said.get(reader, [])}


class _TraceWatch(Watch):
    def __init__(self, method: Cohort) -> None:
        super().__init__()
        self._method = method
        self.hidden: list[Floats] = []
        self.believed: list[Floats] = []
        self.said: dict[int, list[Chart]] = {}

    def before(self, arm: Arm, plan: PlanBlock) -> None:
        self.hidden.append(arm.readers.truth().preferences.copy())
        self.believed.append(self._method.state(arm.readers.chapter, arm.readers.context).preferences.copy())

    def after(self, arm: Arm, reaction: Reaction) -> None:
        axes = arm.readers.serial.layout.axes
        for block in (each for each in reaction.deliveries if isinstance(each, FeedbackBlock)):
            pressed = [
                (reader, f"(button) {'more' if block.wants[axis, reader] > 0 else 'less'} {axes[axis]}")
                for axis, reader in np.argwhere(block.wants).tolist()
            ]
            for reader, text in (*zip(block.commenters.tolist(), block.comments, strict=True), *pressed):
                self.said.setdefault(reader, []).append({"chapter": arm.readers.chapter - 1, "text": text})


MEASUREMENT = Measurement(order=90, probe=_probe)
