"""One reader's plan: the numbers, the outline's scene, and the prompt, with the events behind each steering line."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from readerloop.blocks import NONE, Floats, Layout
from readerloop.core.records import ChapterPlan, Credit
from readerloop.engine.model.reader import ReaderModel
from readerloop.engine.planning.guard import Guard
from readerloop.engine.planning.prompt import WORTH_SAYING, Prompter, Steering, lean_line, rest_line, thread_line
from readerloop.engine.planning.steering import steer

_SOURCES_PER_LINE = 8
_THREAD_CREDIT = 0.02
_DIGITS = 4


class Planner:
    def __init__(self, layout: Layout, guard: Guard) -> None:
        self._layout, self._guard = layout, guard
        self._prompter = Prompter(layout.story, guard)

    def plan(self, model: ReaderModel, chapter: int, context: int) -> ChapterPlan:
        layout, encoder = self._layout, model.encoder
        block = steer(encoder, chapter, context)
        axes = {name: round(level, _DIGITS) for name, level in zip(layout.axes, block.axes[:, 0].tolist(), strict=True)}
        threads = [row for row in block.pays_off[:, 0].tolist() if row != NONE]
        wanted, parts = encoder.tastes.preferences(chapter, context), model.contributions(chapter, context)
        steering = [
            *self._axis_lines(model, wanted, parts, chapter, context),
            *self._thread_lines(model, threads, chapter, context),
        ]
        refusals = [
            *self._guard.refusals(model.requests, chapter, layout.context_name(context)),
            *self._out_of_range(model, wanted, parts),
        ]
        pays_off = [layout.story.threads[row] for row in threads]
        return ChapterPlan(
            axes=axes,
            pays_off=[thread.id for thread in pays_off],
            scene=self._scene(chapter),
            events=self._guard.outlined(chapter).events,
            prompt=self._prompter.prompt(chapter, layout.context_name(context), axes, pays_off, steering),
            sources=list(dict.fromkeys(source for line in steering for source in line.sources)),
            trace={"uses_reranking": False, "steering": [each._asdict() for each in steering], "refusals": refusals},
        )

    def explain(self, model: ReaderModel, chapter: int, context: int) -> Credit:
        """An event's weight is how far it moved the preferences that hold here, summed over the axes."""
        layout = self._layout
        moved = np.abs(model.contributions(chapter, context)).sum(axis=1).tolist()
        lean = (model.encoder.tastes.preferences(chapter, context) - layout.default)[:, 0].tolist()
        events, fields = dict(zip(model.event_ids, moved, strict=True)), dict(zip(layout.axes, lean, strict=True))
        for row in model.encoder.expectations.urgency(chapter, context)[:, 0].nonzero()[0].tolist():
            events[model.asker(row, chapter, context)] += _THREAD_CREDIT
            fields["expectations"] = _THREAD_CREDIT
        return Credit(events=_by_weight(events), fields=_by_weight(fields))

    def _scene(self, chapter: int) -> dict[str, Any] | None:
        scene, outlined = self._layout.story.scene(chapter), self._guard.outlined(chapter)
        if scene and outlined.refused:
            scene["events"] = [event.model_dump(exclude_none=True) for event in outlined.events]
        return scene

    def _axis_lines(
        self, model: ReaderModel, wanted: Floats, parts: Floats, chapter: int, context: int
    ) -> Iterator[Steering]:
        leans = (self._layout.allowed(wanted) - self._layout.default)[:, 0].tolist()
        rests = model.encoder.resting(chapter, context)[:, 0].tolist()
        for row, (axis, lean, rest) in enumerate(zip(self._layout.axes, leans, rests, strict=True)):
            if abs(lean) >= WORTH_SAYING:
                line = rest_line(axis, lean) if rest else lean_line(axis, lean)
                yield Steering(line, axis, _sources(model, parts[:, row] * lean))

    def _thread_lines(self, model: ReaderModel, threads: list[int], chapter: int, context: int) -> Iterator[Steering]:
        urgency = model.encoder.expectations.urgency(chapter, context)[:, 0]
        for row in threads:
            if urgency[row]:
                yield Steering(
                    thread_line(self._layout.story.threads[row]), "expectations", [model.asker(row, chapter, context)]
                )

    def _out_of_range(self, model: ReaderModel, wanted: Floats, parts: Floats) -> Iterator[dict[str, Any]]:
        excess = (wanted - self._layout.allowed(wanted))[:, 0]
        for row in excess.nonzero()[0].tolist():
            axis = self._layout.axes[row]
            spec = self._layout.story.axis_specs[axis]
            yield {
                "request": f"{'more' if excess[row] > 0 else 'less'} {axis}",
                "reason": f"The story keeps {axis} between {spec.min:g} and {spec.max:g}.",
                "sources": _sources(model, parts[:, row] * excess[row]),
            }


def _sources(model: ReaderModel, support: Floats) -> list[str]:
    """The events that did most to bring a preference where it is, strongest first."""
    strong = (support > 0.05 * support.max(initial=0)).nonzero()[0]
    ranked = strong[np.argsort(-support[strong], kind="stable")[:_SOURCES_PER_LINE]]
    return [model.event_ids[index] for index in ranked.tolist()]


def _by_weight(weights: dict[str, float]) -> dict[str, float]:
    ranked = sorted(weights.items(), key=lambda item: -abs(item[1]))
    return {name: rounded for name, weight in ranked if (rounded := round(weight, _DIGITS))}
