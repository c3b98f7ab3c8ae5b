"""Chapters, arms, times, invitations and counts. Earlier readers are in no arm, and their events have no time."""

import sqlalchemy as sa
from alembic.operations import Operations

revision = "3"
down_revision = "2"


def upgrade(op: Operations) -> None:
    op.add_column("readerloop_readers", sa.Column("holdout", sa.Double))
    op.add_column("readerloop_readers", sa.Column("joined", sa.Double))
    op.add_column("readerloop_events", sa.Column("arrived", sa.Double))
    op.create_table(
        "readerloop_chapters",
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
    op.create_table(
        "readerloop_invitations",
        sa.Column("secret", sa.Text, primary_key=True),
        sa.Column("story", sa.Text, nullable=False),
        sa.Column("label", sa.Text),
        sa.Column("seats", sa.Integer, nullable=False),
        sa.Column("taken", sa.Integer, nullable=False),
        sa.Column("made", sa.Double, nullable=False),
        sa.Column("revoked", sa.Double),
    )
    op.create_table(
        "readerloop_counts",
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("period", sa.Text, nullable=False),
        sa.Column("count", sa.Integer, nullable=False),
    )
    if op.get_bind().dialect.name == "postgresql":
        op.execute("ALTER TABLE readerloop_counts ALTER owner SET STATISTICS 0")  # samples would outlive erasure
