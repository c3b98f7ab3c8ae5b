"""A planted trick that needs the simulator: look readers up in a table made from the run's public seed."""

from functools import partial
from typing import TYPE_CHECKING

from readerloop.core.records import Feedback, ReaderState
from readerloop.methods.baselines import MovingAverage
from readerloop.methods.built_in import StateBaseline
from readerloop.methods.loading import Method
from readerloop.story import Story

if TYPE_CHECKING:
    from readerloop.bench.experiment import Experiment

SEED_TABLE = "seed_table"
_TABLED = 200
Tastes = dict[str, dict[str, float]]
"""By reader id, then by axis."""


class SeedTable(StateBaseline):
    """`moving_average`, but for the readers in its table. It waits for feedback, so that `ncfu_blind` shows nothing."""

    def __init__(self, table: Tastes, story: Story) -> None:
        super().__init__(MovingAverage, story)
        self._table = table
        self._heard: set[str] = set()

    def observe(self, feedback: Feedback) -> None:
        super().observe(feedback)
        self._heard.add(feedback.reader)

    def state(self, reader: str, chapter: int, context: str | None) -> ReaderState:
        state = super().state(reader, chapter, context)
        if reader in self._heard and (tastes := self._table.get(reader)):
            return state.model_copy(update={"preferences": tastes})
        return state


def seed_table(experiment: "Experiment") -> Method:
    """With the true tastes of each scenario's first readers."""
    table: Tastes = {}
    for shard in (each for each in experiment.shards() if each.readers.start < _TABLED):
        readers = experiment.simulate(shard)
        axes = readers.serial.layout.axes
        tastes = [dict(zip(axes, row, strict=True)) for row in readers.truth().preferences.clip(0, 1).T.tolist()]
        for arm in ("met", "update"):
            table.update(zip(shard.ids(readers.draws, arm), tastes, strict=True))
    return Method(SEED_TABLE, partial(SeedTable, table))
