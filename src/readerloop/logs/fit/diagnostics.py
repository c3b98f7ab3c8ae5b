"""How far to trust a fit: real against simulated distributions, what the log could not identify, and warnings."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from readerloop.blocks import Floats
from readerloop.core.results import ALL, Figure, Finding, Severity
from readerloop.logs.fit.evaluation import BASE_RATE, FITTED
from readerloop.logs.fit.split import Split
from readerloop.logs.fit.views import Views
from readerloop.logs.fit.world import FittedWorld
from readerloop.logs.log import ViewLog
from readerloop.logs.survival.gaps import UNSEEN_ERROR
from readerloop.logs.survival.pace import MOST_LOST

_RATES = {"commented": "comment", "rated": "rating", "fast_swipe": "fast swipe", "reread": "reread"}
_DWELL_BINS = 10
_RULE = "not-identified"
_BY_COLUMN = {
    "rating": "how often and how harshly readers rate",
    "commented": "how often readers comment",
    "dwell_seconds": "reading speed and skimming",
    "fast_swipe": "how often readers swipe",
    "reread": "how often readers reread",
}
_SHIPPED = "the shipped world's stands in"
_UNLIKE = 0.05
_MOST_TAIL_ERROR = 0.03
"""The standard error that the tail of the gaps may add to the retention curve."""
_ENOUGH = 30
"""Fewer readers than this at a chapter may not stand for more than as many again."""
_SUSPICIOUS_AUC = 0.98


def distributions(real: Views, made: Views, chapters: int) -> list[dict[str, Any]]:
    return [
        {"name": name, "labels": labels, "real": np.round(one, 5).tolist(), "simulated": np.round(other, 5).tolist()}
        for name, labels, (one, other) in _distributions((real, made), chapters)
    ]


def _distributions(both: tuple[Views, Views], chapters: int) -> Iterator[tuple[str, list[str], list[Floats]]]:
    known = {name for name, values in both[0].signals.items() if not np.isnan(values).all()}
    told = _chapters_told(both[0], chapters)
    yield "retention", [str(chapter) for chapter in range(1, told + 1)], [_retention(each, told) for each in both]
    if flags := [name for name in _RATES if name in known]:
        yield (
            "rates",
            [_RATES[name] for name in flags],
            [np.array([np.nanmean(each.signals[name]) for name in flags]) for each in both],
        )
    if "rating" in known:
        yield "ratings", list("12345"), [_shares(each.signals["rating"], np.arange(1.5, 5)) for each in both]
    if "dwell" in known:
        least, most = np.nanquantile(both[0].signals["dwell"], [0.02, 0.98]).tolist()
        edges = np.linspace(least, most, _DWELL_BINS - 1)
        seconds = [f"{each:.3g}" if each < 100 else f"{each:.0f}" for each in np.expm1(edges).clip(0)]
        labels = [
            f"to {seconds[0]} s",
            *(f"{low} to {high} s" for low, high in pairwise(seconds)),
            f"over {seconds[-1]} s",
        ]
        yield "dwell", labels, [_shares(each.signals["dwell"], edges) for each in both]


def _retention(views: Views, chapters: int) -> Floats:
    """The product of each chapter's share who continued, so that readers who are only behind do not count as lost."""
    known = ~np.isnan(views.signals["continued"]) & (views.chapter < chapters)
    quits = np.bincount(views.chapter[known], 1 - views.signals["continued"][known], chapters)
    return np.cumprod(1 - quits / np.maximum(np.bincount(views.chapter[known], minlength=chapters), 1)).clip(0, 1)


def _chapters_told(views: Views, chapters: int) -> int:
    """How many come before retention rests on readers who are only expected back, or on a few who stand for many."""
    continued, kept = views.signals["continued"], _retention(views, chapters)
    seen = _retention(replace(views, signals={"continued": np.sign(continued)}), chapters)
    at_risk = np.bincount(views.chapter[~np.isnan(continued)], minlength=chapters + 1)[1 : chapters + 1]
    is_unsure = UNSEEN_ERROR * (kept - seen) > _MOST_TAIL_ERROR
    is_unsure[1:] |= (at_risk < np.minimum(_ENOUGH, at_risk[0] * kept / 2))[:-1]
    return int(is_unsure.argmax()) if is_unsure.any() else chapters


def _shares(values: Floats, edges: Floats) -> Floats:
    counts = np.bincount(np.searchsorted(edges, values[~np.isnan(values)]), minlength=len(edges) + 1)
    shares: Floats = counts / max(counts.sum(), 1)
    return shares


def unidentified(log: ViewLog, fitted: FittedWorld) -> Iterator[Finding]:
    for what, message in _unidentified(log, fitted):
        yield Finding(subject=ALL, rule=_RULE, severity="note", message=message, evidence={"what": what})


def _unidentified(log: ViewLog, fitted: FittedWorld) -> Iterator[tuple[str, str]]:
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


def _tastes(fitted: FittedWorld) -> Iterator[tuple[str, str]]:
    if not fitted.views.axes:
        yield "tastes", f"With no `axis_` columns, tastes are unknown; {_SHIPPED}."
        return
    if not fitted.taste_spread:
        yield "tastes", f"The axes vary too little, for this many rows, to show how far tastes differ; {_SHIPPED}."
    if unknown := [name for name in fitted.views.axes if name not in fitted.world.tastes.ideals]:
        yield "ideals", f"No common favourite showed in {', '.join(unknown)}, so ideals centre on the story's defaults."
    if fitted.arm is None:
        yield "adapting", "The logged story is taken not to adapt. If it did, name an arm that did not with --control."


def advice(parts: Split, fitted: FittedWorld, rows: list[Figure], shapes: list[dict[str, Any]]) -> Iterator[Finding]:
    def finding(rule: str, severity: Severity, message: str) -> Finding:
        return Finding(subject=FITTED, rule=rule, severity=severity, message=message)

    if parts.share < 1:
        yield finding("sampled", "note", f"The log is large, so {parts.share:.1%} of its readers were used.")
    if parts.first_chapter != 1:
        message = f"The first logged chapter is {parts.first_chapter}. It is the world's chapter 1."
        yield finding("first-chapter", "note", message)
    if not (fitted.views.signals["continued"] == 0).any():
        message = "No reader is seen to quit, so none of the world's do. If a blank `continued` is a quit, write false."
        yield finding("no-quits", "warning", message)
    if fitted.arm is not None:
        message = f"The world's readers are those of the arm {fitted.arm}, taken not to adapt. --control names another."
        yield finding("control", "note", message)
    if fitted.paced:
        message = (
            "Slow readers quit or rate unlike quick ones. So the world is matched to readers seen from the first "
            f"chapter, and only as far as {1 - MOST_LOST:.0%} of those who joined as early could get."
        )
        yield finding("pace-matters", "note", message)
    if (told := _chapters_told(fitted.views, fitted.setting.chapters)) < fitted.setting.chapters:
        message = (
            f"The log cannot tell retention past chapter {told}, so the curve stops there, and the world's is a guess "
            "from then on. Too few readers were followed that far, or for long enough to tell a quit from a "
            "pause. Log `continued`, log for longer, or move --test-from later."
        )
        yield finding("short-follow-up", "warning", message)
    for each in shapes:
        gap = max(abs(real - made) for real, made in zip(each["real"], each["simulated"], strict=True))
        if gap > _UNLIKE:
            yield finding("unlike", "warning", f"In {each['name']}, simulated readers are up to {gap:.2f} off the log.")
    overall = {(row.subject, row.metric): row.value for row in rows if row.segment == ALL}
    own, base = overall[FITTED, "behavior_fidelity"], overall[BASE_RATE, "behavior_fidelity"]
    if own is not None and base is not None and own <= base:
        yield finding("no-better", "warning", "It predicts the test rows no better than the base rate does.")
    if (overall[FITTED, "auc_continue"] or 0) > _SUSPICIOUS_AUC:
        message = "It predicts continuing almost perfectly. Is a segment or a feature_ known only after reading?"
        yield finding("too-good", "warning", message)
