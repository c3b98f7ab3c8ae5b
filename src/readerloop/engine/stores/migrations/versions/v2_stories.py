"""Stories kept apart, and readers' words in a table of their own. What was retracted is not carried over."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

import sqlalchemy as sa
from alembic.operations import Operations

from readerloop.engine.stores.contract import id_digest, new_token

revision = "2"
down_revision = "1"

_ROWS_AT_ONCE = 2000
_OLD_STREAMS = "SELECT reader, stream, length FROM readerloop_streams WHERE reader > :reader ORDER BY reader"
_OLD_ENTRIES = """
    SELECT stream, number, event_id, retraction, feedback, reading, (
        SELECT 1 FROM readerloop_entries AS other
        WHERE other.stream = entry.stream AND other.event_id = entry.event_id AND other.retraction = TRUE
    ) AS retracted
    FROM readerloop_entries AS entry WHERE (stream, number) > (:stream, :number) ORDER BY stream, number
"""


def upgrade(op: Operations) -> None:
    connection = op.get_bind()
    stories, readers, events, texts = _create_tables(op)
    if connection.dialect.name == "postgresql":
        op.execute("LOCK readerloop_streams, readerloop_entries")  # or an older process could add what is not copied
        op.execute("ALTER TABLE readerloop_texts ALTER body SET STATISTICS 0")  # samples would outlive erasure
        op.execute("ALTER TABLE readerloop_readers ALTER digest SET STATISTICS 0")
        op.execute("ALTER TABLE readerloop_events ALTER digest SET STATISTICS 0")
    else:
        # A table's first page is the only one whose rows are copied as it grows, and a VACUUM without secure_delete
        # leaves the originals behind. These two rows take that page.
        op.bulk_insert(texts, [{"id": number, "body": " " * 3000} for number in (-1, 0)])
    _copy_readers(connection, stories, readers)
    _copy_events(connection, events, texts)
    if connection.dialect.name == "postgresql":
        op.execute("SELECT setval(pg_get_serial_sequence('readerloop_texts', 'id'), max(id)) FROM readerloop_texts")
    op.drop_table("readerloop_entries")
    op.drop_table("readerloop_streams")


def _create_tables(op: Operations) -> tuple[sa.Table, sa.Table, sa.Table, sa.Table]:
    stories = op.create_table(
        "readerloop_stories",
        sa.Column("token", sa.Text, primary_key=True),
        sa.Column("id", sa.Text),
        sa.Column("title", sa.Text),
    )
    readers = op.create_table(
        "readerloop_readers",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("story", sa.Text, nullable=False),
        sa.Column("stream", sa.Text, nullable=False),
        sa.Column("length", sa.Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    events = op.create_table(
        "readerloop_events",
        sa.Column("stream", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("mark", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("text", sa.BigInteger),
        sa.UniqueConstraint("stream", "digest", "kind", name="readerloop_events_once"),
        sqlite_with_rowid=False,
    )
    texts = op.create_table(
        "readerloop_texts",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_table(
        "readerloop_erasures",
        sa.Column("stream", sa.Text, primary_key=True),
        sa.Column("length", sa.Integer, nullable=False),
    )
    return stories, readers, events, texts


def _copy_readers(connection: sa.Connection, stories: sa.Table, readers: sa.Table) -> None:
    """They go to a story with no name, which the first story to open the store takes over."""
    story = new_token()
    for page, rows in enumerate(_pages(connection, _OLD_STREAMS, reader="")):
        if page == 0:
            connection.execute(stories.insert(), {"token": story})
        copies = [
            {"digest": id_digest(story, reader), "story": story, "stream": stream, "length": length}
            for reader, stream, length in rows
        ]
        connection.execute(readers.insert(), copies)


def _copy_events(connection: sa.Connection, events: sa.Table, texts: sa.Table) -> None:
    ids = count(1)
    for rows in _pages(connection, _OLD_ENTRIES, stream="", number=0):
        copies, bodies = [], []
        for stream, number, event_id, retraction, feedback, reading, retracted in rows:
            text = next(ids) if retraction or not retracted else None
            if text:
                bodies.append({"id": text, "body": f"{event_id}\n{reading or ''}\n{feedback or ''}"})
            copies.append(
                {
                    "stream": stream,
                    "number": number,
                    "mark": new_token(),
                    "kind": "retraction" if retraction else "feedback",
                    "digest": id_digest(stream, event_id),
                    "text": text,
                }
            )
        connection.execute(events.insert(), copies)
        if bodies:
            connection.execute(texts.insert(), bodies)


def _pages(connection: sa.Connection, query: str, **after: object) -> Iterator[Sequence[Any]]:
    """A few rows at a time, so that neither memory nor a statement's time grows with the store."""
    while rows := connection.execute(sa.text(f"{query} LIMIT {_ROWS_AT_ONCE}"), after).all():
        yield rows
        after = {key: getattr(rows[-1], key) for key in after}
