"""How comments would be read, with no reader and no store."""

from collections.abc import Iterable

from readerloop.comments import reader_for
from readerloop.comments.chat import read_with_chat
from readerloop.comments.merging import merged
from readerloop.core.chat import Chat
from readerloop.core.records import Feedback, Receipt
from readerloop.engine.model.typed_wishes import TypedWishes
from readerloop.engine.planning.guard import Guard
from readerloop.story import Story


def receipts_for(story: Story, comments: Iterable[str], chapter: int, chat: Chat | None = None) -> list[Receipt]:
    """The receipt that a new reader would get for each. A model that fails raises `ServerError`."""
    rules, guard, receipts = reader_for(story), Guard(story), []
    for number, comment in enumerate(comments, 1):
        event = Feedback(event_id=str(number), reader="anyone", chapter=chapter, comment=comment)
        reading, wishes = rules.read(comment), TypedWishes(guard)
        wishes.hear(event, merged(read_with_chat(chat, story, comment), reading) if chat else reading)
        receipts.append(wishes.receipt(event.event_id))
    return receipts
