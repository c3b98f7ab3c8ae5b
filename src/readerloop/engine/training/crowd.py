"""Other readers' feedback as training sees it: numbers alone, with no id and no word of theirs."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from readerloop.blocks import Floats, Ints, Layout
from readerloop.comments import Reading
from readerloop.core.records import Feedback

SIGNALS = ("rating", "dwell_seconds", "fast_swipe", "reread", "words")
VIEWS_PER_READER = 40
"""No reader counts for more in a mean over views."""
LIMITED = "wishes for one context or for a while"
IRONIC = "comments that may mean their opposite"
WISHLESS = "comments with no wish on an axis"
_IRONY = 0.5
UNHEARD, _HEARD = 10, 40
"""What rests on this few readers counts for nothing, and from this many in full."""


@dataclass(frozen=True)
class Crowd:
    """One column for each view of a chapter, by reader and then in the order of reading. What is unknown is NaN."""

    reader: Ints
    """Numbered from 0, without gaps."""
    chapter: Ints
    axes: Floats
    signals: Floats
    """A row for each of `SIGNALS`."""
    wants: Ints
    """Axis by view: the lasting wishes, -1 or +1, whether from buttons or from words."""
    unused: Counter[str] = field(default_factory=Counter)
    """How much of each kind was left out on the way here."""

    @property
    def readers(self) -> int:
        return int(self.reader.max(initial=-1)) + 1

    @property
    def place(self) -> Ints:
        """Each view's place among its reader's, from 0."""
        place: Ints = np.arange(len(self.reader)) - np.searchsorted(self.reader, self.reader)
        return place

    @classmethod
    def of(cls, events: Iterable[Feedback], layout: Layout, read: Callable[[str], Reading]) -> Self:
        """Events about one chapter make one view. Of two values for one thing, the later counts."""
        views: dict[tuple[str, int], dict[str, dict[str, Any]]] = {}
        unused: Counter[str] = Counter()
        for event in events:
            if event.scope or event.ttl_chapters:
                unused[LIMITED] += 1
                continue
            view = views.setdefault((event.reader, event.chapter), {"axes": {}, "signals": {}, "wants": {}})
            view["axes"].update(event.axes or ())
            view["signals"].update({name: value for name in SIGNALS if (value := getattr(event, name)) is not None})
            if event.comment:
                view["wants"].update(lasting_wishes(read(event.comment), unused))
            view["wants"].update(_given_outright(event, unused))
        keys = sorted(views)

        def rows(part: str, names: Iterable[str], absent: float) -> Floats:
            return np.array([[views[key][part].get(name, absent) for key in keys] for name in names], np.float32)

        numbers: dict[str, int] = {}
        return cls(
            reader=np.array([numbers.setdefault(reader, len(numbers)) for reader, _ in keys], np.intp),
            chapter=np.array([chapter for _, chapter in keys], np.intp),
            axes=rows("axes", layout.axes, np.nan),
            signals=rows("signals", SIGNALS, np.nan),
            wants=rows("wants", layout.axes, 0).astype(np.int8),
            unused=unused,
        )


def share_heard(readers: np.ndarray) -> Floats:
    """It rises by degrees, so that no one reader decides whether something is in the prior."""
    share: Floats = ((readers - UNHEARD) / (_HEARD - UNHEARD)).clip(0, 1)
    return share


def lasting_wishes(reading: Reading, unused: Counter[str]) -> Mapping[str, int]:
    """A comment's direction on each axis. What it holds that tells nothing of lasting taste is counted in `unused`."""
    if not reading.wishes or reading.irony >= _IRONY:
        unused[IRONIC if reading.wishes else WISHLESS] += 1
        return {}
    lasting = [wish for wish in reading.wishes if not (wish.scope or wish.chapters)]
    unused[LIMITED] += len(reading.wishes) - len(lasting)
    return {wish.axis: wish.direction for wish in lasting}


def _given_outright(event: Feedback, unused: Counter[str]) -> Iterator[tuple[str, int]]:
    yield from (event.wants or {}).items()
    for wish in event.wishes or ():
        if wish.scope or wish.expiry:
            unused[LIMITED] += 1
        elif wish.kind == "axis" and wish.subject:
            yield wish.subject, wish.direction
        else:
            unused["typed wishes that are on no axis"] += 1
