"""Alembic migrations. Each file of `versions` has the next number as its `revision`, and is fixed once released."""

from pathlib import Path

from alembic.migration import MigrationContext
from alembic.operations import Operations
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from readerloop.engine.stores.recognition import VERSION_TABLE

FOLDER = Path(__file__).parent


def upgrade(connection: Connection, version: int) -> None:
    """Apply what comes after `version`, inside the caller's transaction.

    Alembic's global `op` and `context` are left alone, since the app may be using them in another thread.
    """
    scripts = ScriptDirectory(str(FOLDER))
    context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
    for script in reversed(list(scripts.walk_revisions())):
        if int(script.revision) > version:
            script.module.upgrade(Operations(context))
    context.stamp(scripts, "head")
