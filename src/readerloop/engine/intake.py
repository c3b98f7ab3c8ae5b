"""One event, from its record to the array form."""

import numpy as np

from readerloop.blocks import NONE, FeedbackBlock, Layout
from readerloop.comments import Reading
from readerloop.core.records import Feedback
from readerloop.engine.said import Said, digest, listen


def take_in(event: Feedback, reading: Reading, layout: Layout) -> tuple[FeedbackBlock, Said]:
    """Axes and contexts that the story no longer has are passed over, so that a store outlives edits to the story."""
    described, wanted = event.axes or {}, event.wants or {}
    applies = event.scope is None or event.scope in layout.context_row
    numbers = np.array([[event.rating], [event.dwell_seconds], [event.words]], np.float32)
    flags = [event.continued, event.reread, event.fast_swipe]
    places = [layout.context_row.get(name or "", NONE) for name in (event.context, event.scope)]
    whole = [event.chapter, event.ttl_chapters or 0, *places, *(NONE if flag is None else flag for flag in flags)]
    chapter, ttl_chapters, context, scope, continued, reread, fast_swipe = np.array(whole, np.int32)[:, None]
    comments = [event.comment] if event.comment and applies else []
    block = FeedbackBlock(
        label=event.event_id,
        present=np.ones(1, np.bool_),
        chapter=chapter,
        context=context,
        axes=np.array([[described.get(axis)] for axis in layout.axes], np.float32),
        continued=continued,
        rating=numbers[0],
        dwell_seconds=numbers[1],
        words=numbers[2],
        reread=reread,
        fast_swipe=fast_swipe,
        wants=np.array([[wanted.get(axis, 0) * applies] for axis in layout.axes], np.int8),
        scope=scope,
        ttl_chapters=ttl_chapters,
        commenters=np.zeros(len(comments), np.intp),
        comments=comments,
    )
    return block, listen(block, [digest(reading, layout) for _ in comments])
