"""Reading the steering out of a prompt, as a writer would, for methods that give nothing else."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from readerloop.blocks import NONE, Brief, Floats, Layout, StateBlock, top_threads
from readerloop.comments.reading import PLAIN
from readerloop.engine.model.wishes import remembering_reader

_LEVEL = re.compile(r"(\w[\w-]*)[\"']?\s*[:=]\s*(0?\.\d+|1\.0+)(?!\d)")
_WRAPPING = re.compile(r'^\s*[-*•]?\s*"?|"?\s*$')


@dataclass(frozen=True)
class PromptSettings:
    step: float = 0.2
    """How far one plain wish moves an axis."""
    emphasis: float = 0.7
    limit: float = 0.36
    """Repeated wishes approach this distance from the default."""

    def preferences(self, layout: Layout, pushes: Floats) -> Floats:
        preferences: Floats = (layout.default + self.limit * np.tanh(pushes * (self.step / self.limit))).clip(0, 1)
        return preferences


class PromptReader:
    """Wishes add up, line by line. A stated level, such as `pace: 0.7`, is taken as it stands.

    The last two threads that are asked after, or listed by their ids, are paid off.
    """

    def __init__(self, layout: Layout) -> None:
        self._layout, self._settings = layout, PromptSettings()
        self._digest = remembering_reader(layout)
        self._steering = lru_cache(maxsize=20_000)(self._read)

    def state(self, prompts: Sequence[str], context: int) -> StateBlock:
        axes = len(self._layout.axes)
        table = np.array([self._steering(prompt, context) for prompt in prompts], np.float32).T
        pushes, levels, threads = table[:axes], table[axes : 2 * axes], table[2 * axes :]
        state = StateBlock.of(self._settings.preferences(self._layout, pushes))
        state.expectations, state.stated = top_threads(threads), levels
        state.briefs = lambda: [Brief(prompt=prompt) for prompt in prompts]
        return state

    def _read(self, prompt: str, context: int) -> list[float]:
        layout = self._layout
        pushes, levels, threads = [0.0] * len(layout.axes), [np.nan] * len(layout.axes), [0.0] * len(layout.threads)
        for number, line in enumerate(prompt.splitlines(), 1):
            text = _WRAPPING.sub("", line)
            wishes, asked, _ = self._digest(text)
            if (listed := layout.thread_row.get(re.split(r" ?[(:]", text)[0])) is not None:
                asked = (listed,)
            for axis, direction, strength, _, _, scope, _ in wishes:
                if scope in (NONE, context):
                    pushes[int(axis)] += direction * (strength / PLAIN) ** self._settings.emphasis
            for thread in asked:
                threads[thread] = number
        for name, level in _LEVEL.findall(prompt):
            if (row := layout.axis_row.get(name, layout.axis_row.get(name.lower()))) is not None:
                levels[row] = float(level)
        return [*pushes, *levels, *threads]
