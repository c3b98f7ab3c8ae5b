"""The tables as this version uses them. Any change here needs a migration and a new `VERSION`."""

import sqlalchemy as sa

from readerloop.core.errors import InputError, shown
from readerloop.engine.stores.recognition import VERSION_TABLE

VERSION = 3

metadata = sa.MetaData()
stories = sa.Table(
    "readerloop_stories",
    metadata,
    sa.Column("token", sa.Text, primary_key=True),
    sa.Column("id", sa.Text),
    sa.Column("title", sa.Text),
)
readers = sa.Table(
    "readerloop_readers",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("story", sa.Text, nullable=False),
    sa.Column("stream", sa.Text, nullable=False),
    sa.Column("length", sa.Integer, nullable=False),
    sa.Column("holdout", sa.Double),
    sa.Column("joined", sa.Double),
)
"""`holdout` is the share that was held out when the reader joined. With `digest`, it fixes their arm."""
events = sa.Table(
    "readerloop_events",
    metadata,
    sa.Column("stream", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("mark", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("text", sa.BigInteger),
    sa.Column("arrived", sa.Double),
    sa.UniqueConstraint("stream", "digest", "kind", name="readerloop_events_once"),
)
"""Erasing a stream wipes the text of each of its rows, of whatever `kind`. Retracted feedback has no text."""
chapters = sa.Table(
    "readerloop_chapters",
    metadata,
    sa.Column("stream", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("status", sa.Text),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("heard", sa.Integer),
    sa.Column("written", sa.Double),
    sa.Column("opened", sa.Double),
    sa.Column("lease", sa.Text),
    sa.Column("expires", sa.Double, nullable=False),
    sa.Column("text", sa.BigInteger),
)
"""`heard` is the length of the stream when the chapter was stored. Times are seconds since 1970."""
invitations = sa.Table(
    "readerloop_invitations",
    metadata,
    sa.Column("secret", sa.Text, primary_key=True),
    sa.Column("story", sa.Text, nullable=False),
    sa.Column("label", sa.Text),
    sa.Column("seats", sa.Integer, nullable=False),
    sa.Column("taken", sa.Integer, nullable=False),
    sa.Column("made", sa.Double, nullable=False),
    sa.Column("revoked", sa.Double),
)
counts = sa.Table(
    "readerloop_counts",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("period", sa.Text, nullable=False),
    sa.Column("count", sa.Integer, nullable=False),
)
"""An owner is a reader's digest, a story's token, or empty for the whole store. A new period counts from 0."""
texts = sa.Table(
    "readerloop_texts",
    metadata,
    sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    sa.Column("body", sa.Text, nullable=False),
)
"""The only place for readers' words and ids.

On SQLite a row that moves between pages can leave a copy, even with `secure_delete`. These rows never move, so long as
they are added at the end and never deleted, resized or indexed.
"""
erasures = sa.Table(
    "readerloop_erasures",
    metadata,
    sa.Column("stream", sa.Text, primary_key=True),
    sa.Column("length", sa.Integer, nullable=False),
)
"""The streams of forgotten readers, with how many events are still to be wiped.

A retraction adds a row with none, which stands until the files hold no copy of its text.
"""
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
