"""What a built-in method learns from comments one reader at a time, where arrays have no form for it."""

from collections.abc import Callable
from functools import lru_cache
from itertools import compress, count
from typing import Generic, NamedTuple, Self, TypeVar

from readerloop.blocks import FeedbackBlock, Ints, Layout
from readerloop.comments import Reading
from readerloop.core.memo import Memo
from readerloop.core.records import Feedback
from readerloop.engine.model.wishes import remembered_readings

L = TypeVar("L")


class _Comments(NamedTuple):
    label: str
    texts: list[str]
    readers: Ints
    chapter: Ints
    scope: Ints
    ttl_chapters: Ints


@lru_cache(maxsize=8)
def _mattering(layout: Layout, matters: Callable[[Reading], bool]) -> Callable[[str], bool]:
    read = remembered_readings(layout)
    return Memo[str, bool](lambda text: matters(read(text))).__getitem__


class Commenters(Generic[L]):
    """A learner for each reader who has made a comment that `matters`. Nothing is read until they are asked for."""

    def __init__(
        self,
        layout: Layout,
        new: Callable[[], L],
        teach: Callable[[L, Feedback, Reading], None],
        matters: Callable[[Reading], bool] = lambda reading: True,
    ) -> None:
        self._layout, self._new, self._teach, self._matters = layout, new, teach, matters
        self._unread: list[_Comments] = []
        self._heard: dict[int, list[tuple[Feedback, Reading]]] = {}
        self._learners: dict[int, L] = {}

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        """It undoes a block by itself, and so is no part of a snapshot."""
        return self

    def observe(self, block: FeedbackBlock) -> None:
        if block.comments:
            frame = (each[block.commenters] for each in (block.chapter, block.scope, block.ttl_chapters))
            self._unread.append(_Comments(block.label, block.comments, block.commenters, *frame))

    def retract(self, label: str) -> None:
        self._unread = [each for each in self._unread if each.label != label]
        for reader, heard in self._heard.items():
            if any(event.event_id == label for event, _ in heard):
                heard[:] = [each for each in heard if each[0].event_id != label]
                self._learners[reader] = self._new()
                for each in heard:
                    self._teach(self._learners[reader], *each)

    def learners(self) -> dict[int, L]:
        read, matters = remembered_readings(self._layout), _mattering(self._layout, self._matters)
        for comments in self._unread:
            for at in compress(count(), map(matters, comments.texts)):
                self._hear(comments, at, read(comments.texts[at]))
        self._unread.clear()
        return self._learners

    def _hear(self, comments: _Comments, at: int, reading: Reading) -> None:
        reader = int(comments.readers[at])
        event = Feedback(
            event_id=comments.label,
            reader=str(reader),
            chapter=int(comments.chapter[at]),
            comment=comments.texts[at],
            scope=self._layout.context_name(int(comments.scope[at])),
            ttl_chapters=int(comments.ttl_chapters[at]) or None,
        )
        if reader not in self._learners:
            self._learners[reader], self._heard[reader] = self._new(), []
        self._heard[reader].append((event, reading))
        self._teach(self._learners[reader], event, reading)
