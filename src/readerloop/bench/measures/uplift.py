"""Return, retention and the forms of NCFU, from the arms that every method runs."""

from readerloop.bench.arms import Arm, Arms, Chart, Watch
from readerloop.bench.experiment import ORACLE
from readerloop.bench.measures import NO_STATE, Measurement, Row
from readerloop.bench.summary import CONTROL, Sample
from readerloop.blocks import PlanBlock
from readerloop.methods.cohort import Cohort
from readerloop.metrics import uplift
from readerloop.metrics.intervals import Estimate, combined


class RetentionWatch(Watch):
    def __init__(self) -> None:
        super().__init__()
        self._values: list[float] = []

    def before(self, arm: Arm, plan: PlanBlock) -> None:
        self._values.append(round(float(arm.reading.mean()), 4))

    def charts(self) -> list[tuple[str, Chart]]:
        return [("retention", {"values": self._values})]


def _estimates(sample: Sample, subject: str) -> Row:
    def ncfu(arm: str, gold_arm: str) -> Estimate:
        model, floor, gold = sample.mean(subject, arm), sample.mean(CONTROL, "return"), sample.mean(ORACLE, gold_arm)
        values = uplift.normalised_uplift(model.values, floor.values, gold.values)
        return Estimate(values, sample.readers, model.reason or "the oracle did not beat no update")

    no_state, sees_all = Estimate.missing(NO_STATE), Estimate.missing("the oracle uses no feedback")
    earned = sample.mean(subject, "return")
    return {
        "ncfu": ncfu("return", "return"),
        "ncfu_update": ncfu("update", "update") if sample.has(subject, "update") else no_state,
        "ncfu_blind": ncfu("blind", "return") if sample.has(subject, "blind") else sees_all,
        "dynamic_return": earned,
        "regret_to_oracle": combined(uplift.regret, sample.mean(ORACLE, "return"), earned),
        "retention": sample.mean(subject, "retention"),
    }


def _watches(learner: Cohort | None, arms: Arms) -> list[Watch]:
    return [RetentionWatch()] if arms.is_charted else []


MEASUREMENT = Measurement(
    order=10, watches=_watches, estimates=_estimates, of_oracle=True, on_leaderboard=lambda _: True
)
