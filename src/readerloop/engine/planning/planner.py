"""One reader's plan: the numbers, the outline's scene, and the prompt, with the events behind each steering line."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import starmap
from typing import Any

import numpy as np

from readerloop.blocks import NONE, Floats, Layout, PlanBlock
from readerloop.core.records import ChapterPlan, Credit, Wish
from readerloop.engine.model.reader import ReaderModel
from readerloop.engine.model.subjects import words_of
from readerloop.engine.model.typed_wishes import field_of
from readerloop.engine.planning.guard import Guard
from readerloop.engine.planning.prompt import (
    WORTH_SAYING,
    Prompter,
    Steering,
    lean_line,
    rest_line,
    tempered_line,
    thread_line,
)
from readerloop.engine.planning.steering import steer
from readerloop.engine.planning.wish_lines import wish_lines

_SOURCES_PER_LINE = 8
_THREAD_CREDIT, _WISH_CREDIT, _LIMIT_CREDIT = 0.02, 0.1, 1.0
_DIGITS = 4
_Leans = list[tuple[str, float, float]]
"""Each axis, how far it lies from the story's default, and how much of that is this reader's own doing."""


class Planner:
    def __init__(self, layout: Layout, guard: Guard) -> None:
        self._layout, self._guard = layout, guard
        self._prompter = Prompter(layout.story, guard)

    def steer(self, model: ReaderModel, chapter: int, context: int) -> PlanBlock:
        """The plan's numbers, less the axes and threads that the reader's limits rule out."""
        layout, place = self._layout, self._layout.context_name(context)
        block = steer(model.encoder, chapter, context, np.array([model.wishes.variety(chapter, place)]))
        for row in self._ruled_out(model, chapter, place):
            block.axes[row] = layout.lowest[row]
        for turn, row in enumerate(block.pays_off[:, 0].tolist()):
            thread = layout.story.threads[row] if row != NONE else None
            if thread and model.wishes.forbids(f"{thread.id} {thread.summary}", chapter, place):
                block.pays_off[turn] = NONE
        return block

    def plan(self, model: ReaderModel, chapter: int, context: int) -> ChapterPlan:
        layout, place = self._layout, self._layout.context_name(context)
        block = self.steer(model, chapter, context)
        axes = {name: round(level, _DIGITS) for name, level in zip(layout.axes, block.axes[:, 0].tolist(), strict=True)}
        threads = [row for row in block.pays_off[:, 0].tolist() if row != NONE]
        wanted, parts = self._leanings(model, chapter, context)
        leans, wishes = self._leans(model, wanted), model.wishes.live(chapter, place)
        quoted = wish_lines(wishes, self._at_stake(chapter, place))
        steering = [
            *self._axis_lines(model, leans, parts, chapter, context),
            *self._thread_lines(model, threads, chapter, context),
        ]
        refusals = [
            *self._guard.refusals(model.refusable, chapter, place),
            *self._out_of_range(model, wanted, parts),
            *_refused_limits(model, chapter, place),
        ]
        pays_off = [layout.story.threads[row] for row in threads]
        lines = [Steering(line, field_of(wish), [wish.source or ""]) for wish, line in (*quoted.limits, *quoted.others)]
        lines += steering
        trace = {"uses_reranking": False, "steering": [each._asdict() for each in lines], "refusals": refusals}
        if crowd := _crowd_leans(leans):
            trace["prior"] = crowd
        borne_out = [(axis, lean) for axis, lean in crowd.items() if self._leans_too(axis, axes[axis], lean)]
        if quoted.left_out:
            trace["left_out"] = [field_of(wish) for wish in quoted.left_out]
        sources = [*(source for line in lines for source in line.sources), *(each.source for each in quoted.left_out)]
        return ChapterPlan(
            axes=axes,
            pays_off=[thread.id for thread in pays_off],
            limits=[wish.subject or "" for wish in wishes if wish.kind == "limit"],
            wishes=[wish for wish in wishes if wish.kind not in ("axis", "limit")],
            scene=self._scene(chapter),
            events=self._guard.outlined(chapter).events,
            prompt=self._prompter.prompt(
                chapter, place, axes, pays_off, steering, quoted, starmap(lean_line, borne_out)
            ),
            sources=list(dict.fromkeys(filter(None, sources))),
            trace=trace,
        )

    def explain(self, model: ReaderModel, chapter: int, context: int) -> Credit:
        """An event's weight is how far it moved the preferences that hold here, summed over the axes.

        A thread, a limit and any other typed wish each add a fixed weight. What the prior gave is no reader's doing,
        and is left out.
        """
        layout = self._layout
        wanted, parts = self._leanings(model, chapter, context)
        own = wanted - model.encoder.prior.centre
        own[self._ruled_out(model, chapter, layout.context_name(context))] = 0
        moved, lean = np.abs(parts).sum(axis=1).tolist(), own[:, 0].tolist()
        events, fields = dict(zip(model.event_ids, moved, strict=True)), dict(zip(layout.axes, lean, strict=True))
        for row in model.encoder.expectations.urgency(chapter, context)[:, 0].nonzero()[0].tolist():
            events[model.asker(row, chapter, context)] += _THREAD_CREDIT
            fields["expectations"] = _THREAD_CREDIT
        for wish in model.wishes.live(chapter, layout.context_name(context)):
            if wish.kind != "axis" and wish.source:
                weight = _LIMIT_CREDIT if wish.kind == "limit" else _WISH_CREDIT
                events[wish.source] = events.get(wish.source, 0) + weight
                fields[field_of(wish)] = weight * wish.direction
        return Credit(events=_by_weight(events), fields=_by_weight(fields))

    def _ruled_out(self, model: ReaderModel, chapter: int, context: str | None) -> list[int]:
        return [row for row, axis in enumerate(self._layout.axes) if model.wishes.touches(axis, chapter, context)]

    def _leanings(self, model: ReaderModel, chapter: int, context: int) -> tuple[Floats, Floats]:
        """The preferences, and each event's part in them. On an axis that a limit rules out, they count for nothing."""
        layout = self._layout
        wanted, parts = model.encoder.tastes.preferences(chapter, context), model.contributions(chapter, context)
        if rows := self._ruled_out(model, chapter, layout.context_name(context)):
            wanted = wanted.copy()
            wanted[rows], parts[:, rows] = layout.default[rows], 0
        return wanted, parts

    def _at_stake(self, chapter: int, context: str | None) -> Callable[[Wish], bool]:
        """Tells whether the brief has a word of a limit."""
        words = cache(lambda: set(words_of(self._prompter.opening(chapter, context))))
        return lambda limit: not words().isdisjoint(words_of(limit.subject or ""))

    def _scene(self, chapter: int) -> dict[str, Any] | None:
        scene, outlined = self._layout.story.scene(chapter), self._guard.outlined(chapter)
        if scene and outlined.refused:
            scene["events"] = [event.model_dump(exclude_none=True) for event in outlined.events]
        return scene

    def _axis_lines(
        self, model: ReaderModel, leans: _Leans, parts: Floats, chapter: int, context: int
    ) -> Iterator[Steering]:
        rests = model.encoder.resting(chapter, context)[:, 0].tolist()
        for row, (axis, lean, own) in enumerate(leans):
            if abs(own) >= WORTH_SAYING and parts[:, row].any():
                if lean * own < 0 or abs(lean) < WORTH_SAYING:
                    line = tempered_line(axis, own)
                else:
                    line = rest_line(axis, lean) if rests[row] else lean_line(axis, lean)
                yield Steering(line, axis, _sources(model, parts[:, row] * own))

    def _leans_too(self, axis: str, level: float, lean: float) -> bool:
        """The swing, or the room that it needs in a narrow range, can cancel a lean in one chapter."""
        change = level - self._layout.story.axes[axis]
        return change * lean > 0 and abs(change) >= WORTH_SAYING

    def _leans(self, model: ReaderModel, wanted: Floats) -> _Leans:
        layout, allowed = self._layout, self._layout.allowed(wanted)
        leans, own = ((allowed - start)[:, 0].tolist() for start in (layout.default, model.encoder.prior.centre))
        return list(zip(layout.axes, leans, own, strict=True))

    def _thread_lines(self, model: ReaderModel, threads: list[int], chapter: int, context: int) -> Iterator[Steering]:
        urgency = model.encoder.expectations.urgency(chapter, context)[:, 0]
        for row in threads:
            if urgency[row]:
                yield Steering(
                    thread_line(self._layout.story.threads[row]), "expectations", [model.asker(row, chapter, context)]
                )

    def _out_of_range(self, model: ReaderModel, wanted: Floats, parts: Floats) -> Iterator[dict[str, Any]]:
        excess = (wanted - self._layout.allowed(wanted))[:, 0]
        for row in excess.nonzero()[0].tolist() if "axis" in self._layout.story.adapts else ():
            axis = self._layout.axes[row]
            yield {
                "request": f"{'more' if excess[row] > 0 else 'less'} {axis}",
                "reason": self._guard.range_of(axis),
                "sources": _sources(model, parts[:, row] * excess[row]),
            }


def _crowd_leans(leans: _Leans) -> dict[str, float]:
    """Those that come from the prior, where this reader has done nothing to speak of."""
    return {axis: round(lean, _DIGITS) for axis, lean, own in leans if abs(own) < WORTH_SAYING <= abs(lean)}


def _refused_limits(model: ReaderModel, chapter: int, context: str | None) -> Iterator[dict[str, Any]]:
    for limit in model.wishes.refused_limits:
        if chapter <= (limit.expiry or chapter) and limit.scope in (None, context):
            yield {"request": f"no {limit.subject}", "reason": limit.reason, "sources": [limit.source]}


def _sources(model: ReaderModel, support: Floats) -> list[str]:
    """The events that did most to bring a preference where it is, strongest first."""
    strong = (support > 0.05 * support.max(initial=0)).nonzero()[0]
    ranked = strong[np.argsort(-support[strong], kind="stable")[:_SOURCES_PER_LINE]]
    return [model.event_ids[index] for index in ranked.tolist()]


def _by_weight(weights: dict[str, float]) -> dict[str, float]:
    ranked = sorted(weights.items(), key=lambda item: -abs(item[1]))
    return {name: rounded for name, weight in ranked if (rounded := round(weight, _DIGITS))}
