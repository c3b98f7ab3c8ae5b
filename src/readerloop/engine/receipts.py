"""How comments would be read, with no reader and no store."""

from collections.abc import Iterable

from readerloop.comments import reader_for
from readerloop.comments.chat import read_with_chat
from readerloop.core.chat import Chat
from readerloop.core.records import Feedback, Receipt
from readerloop.engine.ledger import with_limits_of
from readerloop.engine.model.standing import StandingWishes
from readerloop.engine.planning.guard import Guard
from readerloop.story import Story


def receipts_for(story: Story, comments: Iterable[str], chapter: int, chat: Chat | None = None) -> list[Receipt]:
    """The receipt that a new reader would get for each. A model that fails raises `ServerError`."""
    rules, guard, receipts = reader_for(story), Guard(story), []
    for number, comment in enumerate(comments, 1):
        event = Feedback(event_id=str(number), reader="anyone", chapter=chapter, comment=comment)
        reading, wishes = rules.read(comment), StandingWishes(guard)
        wishes.hear(event, with_limits_of(reading, read_with_chat(chat, story, comment)) if chat else reading)
        receipts.append(wishes.receipt(event.event_id))
    return receipts
