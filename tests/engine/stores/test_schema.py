import json
import shutil
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from readerloop.core.errors import InputError, ServerError
from readerloop.engine.stores import StreamEntry, database, migrations, open_store, postgres, schema, sqlite

NEXT_MIGRATION = """
import sqlalchemy as sa
revision, down_revision = "{next}", "{current}"
def upgrade(op):
    op.add_column("readerloop_events", sa.Column("note", sa.Text))
    op.execute("UPDATE readerloop_events SET note = {note}")
"""


@pytest.fixture
def version_1(database_url, connect):
    connection = connect(database_url)
    dump = Path(__file__).with_name("version_1.sql").read_text(encoding="utf-8")
    if database_url.startswith("sqlite"):
        connection.executescript(dump)
    else:
        connection.execute(dump.replace(" WITHOUT ROWID", ""))
    connection.close()
    return database_url


@pytest.fixture
def release_migration(tmp_path, monkeypatch):
    def release(note):
        folder = shutil.copytree(migrations.FOLDER, tmp_path / "migrations")
        script = NEXT_MIGRATION.format(next=schema.VERSION + 1, current=schema.VERSION, note=note)
        (folder / "versions" / "next.py").write_text(script)
        monkeypatch.setattr(migrations, "FOLDER", folder)
        for module in (schema, database, sqlite, postgres):
            monkeypatch.setattr(module, "VERSION", module.VERSION + 1)

    return release


def test_the_migrations_build_the_tables_that_the_code_uses(database_url, opened):
    opened(database_url).ping()
    engine = sa.create_engine(database_url.replace("postgresql:", "postgresql+psycopg:"), poolclass=sa.NullPool)
    with engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": schema.VERSION_TABLE})
        assert compare_metadata(context, schema.metadata) == []


def test_a_store_of_version_1_opens_whole(version_1, opened):
    store = opened(version_1)
    ana = store.read("ana").entries
    assert [(entry.event_id, entry.feedback is None) for entry in ana] == [
        ("e1", False),
        ("e2", True),
        ("e3", True),
    ]
    assert json.loads(ana[0].feedback)["comment"] == "Far too slow."
    assert json.loads(store.read("Ольга").entries[0].feedback)["wants"] == {"dialogue": 1}
    store.append("ana", ana[0])
    store.append("ana", StreamEntry("e4", None))
    assert store.read("ana").entries == [*ana, StreamEntry("e4", None)]


def test_a_later_migration_keeps_every_entry(version_1, opened, release_migration):
    before = opened(version_1).read("ana")
    release_migration("'migrated'")
    store = opened(version_1)
    store.ping()
    assert store.read("ana") == before


def test_a_migration_that_fails_changes_nothing(version_1, opened, connect, release_migration):
    opened(version_1)
    before = connect(version_1).execute("SELECT * FROM readerloop_events, readerloop_version").fetchall()
    release_migration("no_such_column")
    with pytest.raises(ServerError, match="no_such_column"):
        open_store(version_1)
    assert connect(version_1).execute("SELECT * FROM readerloop_events, readerloop_version").fetchall() == before


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("UPDATE readerloop_version SET version_num = '99'", "version '99', newer.*Upgrade"),
        ("UPDATE readerloop_version SET version_num = 'ab12'", "version 'ab12', newer"),
        ("DELETE FROM readerloop_version", "lost its version"),
        ("DROP TABLE readerloop_version", "not a readerloop store"),
        ("DROP TABLE readerloop_readers", "lost its table"),
    ],
)
def test_a_newer_or_broken_store_is_refused_untouched(database_url, connect, stored_bytes, change, cause):
    open_store(database_url).close()
    connection = connect(database_url)
    connection.execute(change)
    connection.close()
    before = stored_bytes(database_url)
    with pytest.raises(InputError, match=cause):
        open_store(database_url)
    assert stored_bytes(database_url) == before


def test_ping_fails_once_a_newer_version_has_migrated_the_store(database_url, opened, connect):
    store = opened(database_url)
    connect(database_url).execute("UPDATE readerloop_version SET version_num = '99'")
    with pytest.raises(ServerError, match="another version"):
        store.ping()
