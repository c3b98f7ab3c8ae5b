"""The store's statements, compiled once and then run on the driver's own cursor."""

from collections.abc import Callable
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from readerloop.engine.stores.schema import entries, streams, versions

_ZERO, _ONE = sa.literal_column("0", sa.Integer), sa.literal_column("1", sa.Integer)


class Statements:
    def __init__(self, dialect: sa.Dialect) -> None:
        def sql(statement: sa.ClauseElement) -> str:
            return str(statement.compile(dialect=dialect))

        insert: Callable[[sa.Table], Any] = sqlite.insert if dialect.name == "sqlite" else postgresql.insert
        reader = streams.c.reader == sa.bindparam("reader")
        stream = entries.c.stream == sa.bindparam("stream")
        event = entries.c.event_id == sa.bindparam("event_id")

        self.lengthen = sql(
            insert(streams)
            .values(reader=sa.bindparam("reader"), stream=sa.bindparam("stream"), length=_ONE)
            .on_conflict_do_update(index_elements=["reader"], set_={"length": streams.c.length + _ONE})
            .returning(streams.c.stream, streams.c.length)
        )
        self.add = sql(insert(entries).on_conflict_do_nothing(index_elements=["stream", "event_id", "retraction"]))
        self.feedback = sql(sa.select(entries.c.feedback).where(stream, event, ~entries.c.retraction))
        self.tail = sql(_tail().where(reader))
        self.drop_stream = sql(sa.delete(streams).where(reader).returning(streams.c.stream))
        self.drop_entries = sql(sa.delete(entries).where(stream))
        self.version = sql(sa.select(versions))


def _tail() -> sa.Select[Any]:
    """The stream's end with each entry after the position, or with every entry if the position is not in it."""
    length = sa.bindparam("length", type_=sa.Integer)
    follows = (streams.c.stream == sa.bindparam("stream")) & (streams.c.length >= length)
    wanted = (entries.c.stream == streams.c.stream) & (entries.c.number > sa.case((follows, length), else_=_ZERO))
    return (
        sa.select(streams.c.stream, streams.c.length, entries.c.event_id, entries.c.feedback, entries.c.reading)
        .select_from(streams.outerjoin(entries, wanted))
        .order_by(entries.c.number)
    )
