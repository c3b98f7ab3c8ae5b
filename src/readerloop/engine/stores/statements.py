"""The store's statements: built with SQLAlchemy Core, compiled once, and then run on the driver's own cursor.

Running them through `Connection.execute` would add about a third to the CPU time of an `observe` and a `plan`, and
would put readers' words in the log of an app that logs its SQL. `benchmarks/engine_latency.py` times a query both ways.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from readerloop.engine.stores.schema import counts, erasures, events, readers, stories, texts, versions

ZERO, ONE = sa.literal_column("0", sa.Integer), sa.literal_column("1", sa.Integer)


class StoreStatements:
    def __init__(self, dialect: sa.Dialect) -> None:
        sql, wipe, insert = compiler(dialect), wiper(dialect, events), partial(upsert, dialect)
        reader = readers.c.digest == sa.bindparam("reader")
        stream = events.c.stream == sa.bindparam("stream")
        event = stream & (events.c.digest == sa.bindparam("digest"))
        feedback = event & (events.c.kind == sa.literal_column("'feedback'"))
        beyond = stream & (events.c.number > sa.bindparam("length"))
        erasure = erasures.c.stream == sa.bindparam("erased")

        self.version = sql(sa.select(versions))
        self.stories = sql(sa.select(stories))
        story = insert(stories)
        names = {"id": story.excluded.id, "title": story.excluded.title}
        self.put_story = sql(story.on_conflict_do_update(index_elements=["token"], set_=names))

        self.has_readers = sql(sa.select(sa.exists().where(readers.c.story == sa.bindparam("story"))))
        self.readers_of = sql(sa.select(readers.c.digest).where(readers.c.story == sa.bindparam("story")))
        self.has_reader = sql(sa.select(sa.exists().where(reader)))

        added = sa.bindparam("added", type_=sa.Integer)
        newcomer: dict[str, Any] = {name: sa.bindparam(name) for name in ("story", "holdout", "joined")}
        self.lengthen = sql(
            insert(readers)
            .values(digest=sa.bindparam("reader"), stream=sa.bindparam("new"), length=added, **newcomer)
            .on_conflict_do_update(index_elements=["digest"], set_={"length": readers.c.length + added})
            .returning(readers.c.stream, readers.c.length)
        )
        same_period = sa.case((counts.c.period == sa.bindparam("period"), counts.c["count"]), else_=ZERO)
        self.count = sql(
            insert(counts)
            .values({name: sa.bindparam(name) for name in ("owner", "name", "period")} | {"count": ONE})
            .on_conflict_do_update(
                index_elements=["owner", "name"], set_={"count": same_period + ONE, "period": sa.bindparam("period")}
            )
            .returning(counts.c["count"])
        )
        self.same_id = sql(sa.select(events.c.kind, _body()).where(event))
        self.add_text = sql(sa.insert(texts).values(body=sa.bindparam("body")).returning(texts.c.id))
        self.add_event = sql(sa.insert(events))
        self.tail = sql(_tail().where(reader))

        self.wipe_feedback = sql(wipe(feedback))
        self.unlink_feedback = sql(sa.update(events).where(feedback).values(text=sa.null()))

        self.drop_reader = sql(
            sa.delete(readers).where(reader).returning(*readers.c["stream", "length", "story", "holdout"])
        )
        self.drop_counts = sql(sa.delete(counts).where(counts.c.owner == sa.bindparam("reader")))
        self.add_erasure = sql(sa.insert(erasures))
        self.erasures = sql(sa.select(erasures.c.stream))
        step = sa.bindparam("step", type_=sa.Integer)
        shorter = sa.case((erasures.c.length > step, erasures.c.length - step), else_=ZERO)
        self.shorten = sql(sa.update(erasures).where(erasure).values(length=shorter).returning(erasures.c.length))
        self.wipe_beyond = sql(wipe(beyond))
        self.drop_beyond = sql(sa.delete(events).where(beyond))
        self.drop_erasure = sql(sa.delete(erasures).where(erasure))


def compiler(dialect: sa.Dialect) -> Callable[[sa.ClauseElement], str]:
    return lambda statement: str(statement.compile(dialect=dialect))


def upsert(dialect: sa.Dialect, table: sa.Table) -> Any:
    return sqlite.insert(table) if dialect.name == "sqlite" else postgresql.insert(table)


def wiper(dialect: sa.Dialect, table: sa.Table) -> Callable[[sa.ColumnElement[bool]], sa.Delete | sa.Update]:
    """Gives the statement that wipes the texts of some rows of the table.

    SQLite writes a row of the same size over the old one. A deletion would move its neighbours, and leave copies.
    """
    zeros = sa.func.zeroblob(sa.func.length(sa.cast(texts.c.body, sa.LargeBinary)))
    wipe = sa.update(texts).values(body=zeros) if dialect.name == "sqlite" else sa.delete(texts)
    return lambda which: wipe.where(texts.c.id.in_(sa.select(table.c.text).where(which)))


def _body() -> sa.ScalarSelect[Any]:
    return sa.select(texts.c.body).where(texts.c.id == events.c.text).scalar_subquery()


def _tail() -> sa.Select[Any]:
    """The stream from the event at the position on, or all of it if that event is not there."""
    seen = events.alias("seen")
    at_position = (seen.c.number == sa.bindparam("length")) & (seen.c.mark == sa.bindparam("mark"))
    wanted = (events.c.stream == readers.c.stream) & (events.c.number >= sa.func.coalesce(seen.c.number, ZERO))
    return (
        sa.select(events.c.mark, events.c.number, _body(), readers.c.holdout)
        .select_from(
            readers.outerjoin(seen, (seen.c.stream == readers.c.stream) & at_position).outerjoin(events, wanted)
        )
        .order_by(events.c.number)
    )
