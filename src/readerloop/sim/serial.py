"""What all readers of a run share: the story, and each chapter's context, length and quality."""

from typing import Any, Self

import numpy as np

from readerloop.blocks import Layout
from readerloop.sim.draws import Draws, as_choice, as_normal, as_uniform
from readerloop.sim.phrases import Phrasebook
from readerloop.story import Story

_STAND_IN_CONTEXTS = ["town", "road", "home"]
_STAND_IN_THREADS = {"letter": 1, "debt": 1, "stranger": 1, "feud": 4, "map": 4, "oath": 4, "heir": 9, "key": 15}
_SHORTEST, _LONGEST = 1800, 3200
_LEAST_ROOM = 0.2


def stand_ins(story: Story, *, a_death: bool = False) -> dict[str, Any]:
    """Contexts and threads for a story that lacks them, since every reader has views on both, and someone to mourn."""
    missing: dict[str, Any] = {}
    if not story.contexts:
        missing["contexts"] = _STAND_IN_CONTEXTS
    if not story.threads:
        missing["threads"] = [
            {"id": name, "summary": f"The matter of the {name}", "opens": opens}
            for name, opens in _STAND_IN_THREADS.items()
        ]
    if a_death and not Layout(story).dead_by(1 + story.scene_count):
        missing["characters"] = [*story.to_dict()["characters"], {"name": "Old Corvin", "status": "dead"}]
    return missing


class Serial:
    """Lists are indexed by chapter. They do not depend on the seed, so that readers are a run's only sample."""

    def __init__(self, story: Story, chapters: int, *, a_death: bool = False) -> None:
        missing = stand_ins(story, a_death=a_death)
        self.layout = Layout(story.replace(**missing) if missing else story)
        self.chapters = chapters
        default = self.layout.default
        room = np.maximum(np.minimum(default, 1 - default), _LEAST_ROOM)
        self.tastes_range = (default - room).clip(0, 1), (default + room).clip(0, 1)
        """As far to one side of each default as to the other, so that readers centre on it wherever it lies."""
        self.phrases = Phrasebook(self.layout)
        levels = Draws.of(0, "serial", range(chapters + 1)).levels("chapter", count=3)
        (context, length), quality = as_uniform(levels[:2]), as_normal(levels[2])
        drawn = as_choice(context, len(self.layout.contexts)).tolist()
        self.context: list[int] = [self._outlined_context(chapter, row) for chapter, row in enumerate(drawn)]
        self.words: list[int] = (_SHORTEST + as_choice(length, _LONGEST - _SHORTEST)).tolist()
        self.quality: list[float] = quality.tolist()

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self

    def _outlined_context(self, chapter: int, otherwise: int) -> int:
        scene = self.layout.story.scene(chapter) if chapter else None
        return self.layout.context_row.get(str((scene or {}).get("context")), otherwise)
