"""What a log could not identify, and what stands in for it."""

from collections.abc import Iterator

from readerloop.core.results import ALL, Finding
from readerloop.logs.fit.world import Fitted
from readerloop.logs.log import Log

RULE = "not-identified"
_BY_COLUMN = {
    "rating": "how often and how harshly readers rate",
    "commented": "how often readers comment",
    "dwell_seconds": "reading speed and skimming",
    "fast_swipe": "how often readers swipe",
    "reread": "how often readers reread",
}
_SHIPPED = "the shipped world's stands in"


def unknowns(log: Log, fitted: Fitted) -> Iterator[Finding]:
    for what, message in _unknowns(log, fitted):
        yield Finding(subject=ALL, rule=RULE, severity="note", message=message, evidence={"what": what})


def _unknowns(log: Log, fitted: Fitted) -> Iterator[tuple[str, str]]:
    for column, what in _BY_COLUMN.items():
        if column.removesuffix("_seconds") not in fitted.views.signals:
            yield column, f"With too little in `{column}` to go by, {what} is unknown; {_SHIPPED}."
    if log.has("dwell_seconds") and not log.has("words"):
        yield "words", "With no `words` column, reading speed takes every chapter to have 2,500 words."
    if not log.has("segment"):
        yield "segment", "With no `segment` column, all readers are one segment, within which habits vary."
    yield from _tastes(fitted)
    if fitted.setting.returning:
        yield (
            "quitting",
            "Readers come back after not continuing. Simulated ones never do, so their retention is lower.",
        )
    else:
        yield (
            "loyalty",
            f"Differences in loyalty look the same as a flattening curve, so their spread is unknown; {_SHIPPED}.",
        )
    yield "later chapters", f"Retention after chapter {fitted.setting.chapters} continues the curve's last stretch."
    yield (
        "responses",
        "A log does not show how enjoyment drives behaviour, nor trust, fatigue or pay-offs. These are the shipped "
        "world's, so the size of an uplift in this world is still a forecast.",
    )


def _tastes(fitted: Fitted) -> Iterator[tuple[str, str]]:
    if not fitted.views.axes:
        yield "tastes", f"With no `axis_` columns, tastes are unknown; {_SHIPPED}."
        return
    if not fitted.taste_spread:
        yield "tastes", f"The axes vary too little, for this many rows, to show how far tastes differ; {_SHIPPED}."
    if unknown := [name for name in fitted.views.axes if name not in fitted.world.tastes.ideals]:
        yield "ideals", f"No common favourite showed in {', '.join(unknown)}, so ideals centre on the story's defaults."
    if fitted.arm is None:
        yield "adapting", "The logged story is taken not to adapt. If it did, name an arm that did not with --control."
