"""The tables as this version uses them. Any change here needs a migration and a new `VERSION`."""

import sqlalchemy as sa

from readerloop.records.errors import InputError, shown

VERSION = 1
VERSION_TABLE = "readerloop_version"

metadata = sa.MetaData()
streams = sa.Table(
    "readerloop_streams",
    metadata,
    sa.Column("reader", sa.Text, primary_key=True),
    sa.Column("stream", sa.Text, nullable=False),
    sa.Column("length", sa.Integer, nullable=False),
)
entries = sa.Table(
    "readerloop_entries",
    metadata,
    sa.Column("stream", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("event_id", sa.Text, nullable=False),
    sa.Column("retraction", sa.Boolean, nullable=False),
    sa.Column("feedback", sa.Text),
    sa.Column("reading", sa.Text),
    sa.UniqueConstraint("stream", "event_id", "retraction", name="readerloop_entries_once"),
)
versions = sa.table(VERSION_TABLE, sa.column("version_num", sa.Text))


def stored_version(connection: sa.Connection, place: str, *, shared: bool) -> int:
    """The store's version, or 0 if there is room for a new one. Refuses anything else, and only reads.

    A `shared` database may hold other tables before it holds a store.
    """
    tables = set(sa.inspect(connection).get_table_names())
    if VERSION_TABLE not in tables:
        if in_the_way := tables & set(metadata.tables) if shared else tables:
            cause = f"this database is not a readerloop store: it has the table {shown(min(in_the_way))}"
            raise InputError(cause, path=place, mend="Give the store a database of its own")
        return 0
    found = ", ".join(map(str, connection.scalars(sa.select(versions))))
    if not found:
        raise InputError("this store has lost its version", path=place, mend="Restore it from a backup")
    if not found.isdecimal() or int(found) > VERSION:
        cause = f"this store has version {shown(found)}, newer than the {VERSION} that this readerloop knows"
        raise InputError(cause, path=place, mend="Upgrade readerloop; the store was not changed")
    if int(found) == VERSION and (missing := set(metadata.tables) - tables):
        raise InputError(f"this store has lost its table {min(missing)}", path=place, mend="Restore it from a backup")
    return int(found)
