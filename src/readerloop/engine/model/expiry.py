"""When a wish expires, and where it holds until then. The engine and the baselines all keep to these rules.

A wish's `last` is the last chapter for which it holds, or 0 if it does not expire. Its lifetime is the event's
`ttl_chapters`, or else what the comment says ("for two chapters"). Each function takes one wish or an array of them.
"""

from typing import TypeVar, overload

from readerloop.blocks import NONE, Flags, Ints

THREAD_CHAPTERS = 6
"""With no word that a later chapter was read, a request for a thread stands for this many chapters."""
REFUSAL_CHAPTERS = 3
"""A request that the story forbids is reported in the plans of at most this many chapters."""

_Chapters = TypeVar("_Chapters", int, Ints)


def last_chapter(chapter: _Chapters, lifetime: _Chapters) -> _Chapters:
    """For a wish that was made after `chapter`, and lasts `lifetime` chapters. A lifetime of 0 has no end.

    >>> last_chapter(4, 2), last_chapter(4, 0)
    (6, 0)
    """
    return (chapter + lifetime) * (lifetime > 0)


@overload
def in_force(last: int, scope: int, chapter: int, context: int) -> bool: ...
@overload
def in_force(last: Ints, scope: Ints, chapter: int, context: int) -> Flags: ...
def in_force(last: int | Ints, scope: int | Ints, chapter: int, context: int) -> bool | Flags:
    """Whether a wish has neither expired by this chapter nor been limited to another context.

    >>> [in_force(6, NONE, chapter, context=0) for chapter in (6, 7)]
    [True, False]
    """
    return ((last == 0) | (chapter <= last)) & ((scope == NONE) | (scope == context))
