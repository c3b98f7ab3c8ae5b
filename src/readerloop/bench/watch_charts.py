"""What a report draws besides the figures, as plain data."""

import numpy as np

from readerloop.bench.arm import Arm, Chart, Watch
from readerloop.bench.start import Start
from readerloop.blocks import FeedbackBlock, Floats, PlanBlock
from readerloop.methods.cohort import Cohort
from readerloop.methods.loading import Method
from readerloop.sim.readers import Reaction

_TRACED_CHAPTERS, _TRACED_AXES = 100, 8


class RetentionWatch(Watch):
    def __init__(self) -> None:
        super().__init__()
        self._values: list[float] = []

    def before(self, arm: Arm, plan: PlanBlock) -> None:
        self._values.append(round(float(arm.reading.mean()), 4))

    def charts(self) -> list[tuple[str, Chart]]:
        return [("retention", {"values": self._values})]


def traced_reader(method: Method, start: Start) -> Chart:
    """The hidden and the believed preferences of whichever reader says most, on the axes that matter most to them."""
    learner = start.instance(method, "trace")
    watch = _TraceWatch(learner)
    start.met(learner, [watch], until=min(_TRACED_CHAPTERS, start.fresh.readers.serial.chapters))
    reader = max(range(len(start.fresh.readers)), key=lambda each: len(watch.said.get(each, ())))
    hidden, believed = (np.array(each, np.float64)[:, :, reader].T.round(3) for each in (watch.hidden, watch.believed))
    rows = np.argsort(-start.fresh.readers.who.importance[:, reader], kind="stable")[:_TRACED_AXES]
    axes = {
        start.layout.axes[row]: {"hidden": hidden[row].tolist(), "believed": believed[row].tolist()} for row in rows
    }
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
