"""What each event did to a reader's state."""

from collections.abc import Iterator

from readerloop.blocks import NONE
from readerloop.comments import Reading
from readerloop.core.records import UNTOUCHED_MOOD, Feedback, StateDiff
from readerloop.engine.account import Account

DIGITS = 6


def applied(account: Account, event: Feedback, reading: Reading) -> Iterator[StateDiff]:
    """Apply the event, and yield its diffs. A thread's field is `expectations.` and its id."""
    encoder, layout = account.encoder, account.encoder.layout
    mood_before, local_before, asks_before = _mood(account), len(account.local), len(account.asks)
    account.apply(event, reading)
    fields = [*layout.axes, *UNTOUCHED_MOOD]
    mood = [after - before for after, before in zip(_mood(account), mood_before, strict=True)]
    changes = [(row, change, NONE, 0) for row, change in enumerate([*account.general[-1].tolist(), *mood])]
    changes += [(each.row, each.change, each.scope, each.last) for each in account.local[local_before:]]
    confidence = {scope: encoder.confidence(event.chapter + 1, scope) for scope in {each[2] for each in changes}}
    for row, change, scope, last in changes:
        if round(change, DIGITS):
            yield StateDiff(
                field=fields[row],
                change=round(change, DIGITS),
                confidence=round(float(confidence[scope][row, 0]), DIGITS),
                scope=layout.context_name(scope),
                expiry=last or None,
                source=event.event_id,
            )
    for ask in account.asks[asks_before:]:
        field = f"expectations.{layout.threads[ask.row]}"
        yield StateDiff(field=field, change=1, scope=event.scope, expiry=ask.last or None, source=event.event_id)


def _mood(account: Account) -> list[float]:
    return [float(getattr(account.encoder.mood, name)[0]) for name in UNTOUCHED_MOOD]
