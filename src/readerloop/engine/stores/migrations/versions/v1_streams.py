"""Readers' streams and their entries."""

import sqlalchemy as sa
from alembic.operations import Operations

revision = "1"
down_revision = None


def upgrade(op: Operations) -> None:
    op.create_table(
        "readerloop_streams",
        sa.Column("reader", sa.Text, primary_key=True),
        sa.Column("stream", sa.Text, nullable=False),
        sa.Column("length", sa.Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "readerloop_entries",
        sa.Column("stream", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("event_id", sa.Text, nullable=False),
        sa.Column("retraction", sa.Boolean, nullable=False),
        sa.Column("feedback", sa.Text),
        sa.Column("reading", sa.Text),
        sa.UniqueConstraint("stream", "event_id", "retraction", name="readerloop_entries_once"),
    )
    if op.get_context().dialect.name == "postgresql":  # the planner's statistics keep samples, which outlive erasure
        op.execute("ALTER TABLE readerloop_streams ALTER reader SET STATISTICS 0")
        for column in ("event_id", "feedback", "reading"):
            op.execute(f"ALTER TABLE readerloop_entries ALTER {column} SET STATISTICS 0")
