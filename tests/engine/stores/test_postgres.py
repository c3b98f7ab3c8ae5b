import os
import re
import signal
import socket
import subprocess
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

import pytest

from readerloop.core.errors import InputError, ServerError
from readerloop.engine.stores import StreamEntry, open_store

pytestmark = pytest.mark.slow
ONE, TWO = StreamEntry("e1", "{}"), StreamEntry("e2", "{}")


@pytest.mark.parametrize("scheme", ["postgres", "postgresql+psycopg"])
def test_each_spelling_of_the_url_is_the_same_store(postgres_url, opened, scheme):
    opened(postgres_url).append("ana", ONE)
    assert opened(postgres_url.replace("postgresql", scheme, 1)).read("ana").entries == [ONE]


def test_it_lives_beside_an_apps_tables_and_migrations(postgres_url, opened, connect):
    app = connect(postgres_url)
    app.execute("CREATE TABLE alembic_version AS SELECT 'abc' AS version_num; CREATE TABLE entries (id int)")
    opened(postgres_url).append("ana", ONE)
    assert app.execute("SELECT * FROM alembic_version").fetchall() == [("abc",)]


def test_the_url_may_choose_a_schema(postgres_url, opened, connect):
    connect(postgres_url).execute("CREATE SCHEMA saga")
    opened(f"{postgres_url}?options=-csearch_path%3Dsaga").append("ana", ONE)
    assert opened(postgres_url).read("ana").entries == []


def test_writers_queue_whatever_the_default_isolation(postgres_url, opened):
    store = opened(f"{postgres_url}?options=-cdefault_transaction_isolation%3Dserializable")
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda number: store.append("ana", StreamEntry(str(number), "{}")), range(200)))
    assert len(store.read("ana").entries) == 200


def test_an_encoding_that_loses_words_is_refused(postgres):
    with pytest.raises(InputError, match="LATIN1"):
        open_store(postgres.new_database("ENCODING 'LATIN1' TEMPLATE template0"))


@pytest.mark.parametrize(
    "url",
    [
        "tests:hunter2@127.0.0.1:{port}/postgres",
        "tests@127.0.0.1:{port}/postgres?password=hunter2",
        "tests@127.0.0.1:{port}/postgres?password=a&hunter2=b",
        "tests:hunter2@127.0.0.1:{port}/postgres?connect_timeout=soon",
        "tests:{password}@127.0.0.1:{port}/missing",
    ],
)
def test_a_failed_login_shows_no_password(postgres, url):
    with pytest.raises((ServerError, InputError), match=f"127.0.0.1:{postgres.port}|cannot be read") as failure:
        open_store("postgresql://" + url.format(port=postgres.port, password=postgres.password))
    shown = "".join(traceback.format_exception(failure.value))
    assert "hunter2" not in shown
    assert postgres.password not in shown


def test_a_server_that_is_down_is_an_outage_that_passes(own_postgres, opened):
    store = opened(own_postgres.url)
    store.append("ana", ONE)
    own_postgres.stop("immediate")
    calls = (store.ping, lambda: store.append("ana", TWO), lambda: store.read("ana"), lambda: store.erase("ana"))
    for call in (*calls, lambda: open_store(own_postgres.url)):
        with pytest.raises(ServerError) as failure:
            call()
        assert own_postgres.password not in str(failure.value)
    own_postgres.start()
    assert store.read("ana").entries == [ONE]


def test_a_restart_between_calls_goes_unnoticed(own_postgres, opened):
    store = opened(own_postgres.url)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: store.append("ana", StreamEntry(str(number), "{}")), range(40)))
        own_postgres.restart()
        list(pool.map(lambda number: store.append("ana", StreamEntry(str(number), "{}")), range(40, 80)))
    assert store.read("ana").position.length == 80


def test_a_connection_cut_inside_a_write_changes_nothing(postgres_url, opened, connect, caplog):
    store, holder, admin = opened(postgres_url), connect(postgres_url), connect(postgres_url)
    holder.execute("BEGIN; LOCK readerloop_events")
    waiting = "FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()"
    with ThreadPoolExecutor(1) as pool:
        write = pool.submit(store.append, "ana", ONE)
        while not write.done():
            admin.execute(f"SELECT pg_terminate_backend(pid) {waiting}")
    holder.execute("ROLLBACK")
    assert isinstance(write.exception(), ServerError)
    assert store.read("ana").position is None
    assert not caplog.records


def test_a_silent_server_is_an_outage_that_passes(own_postgres, opened, connect, impatient):
    store = opened(own_postgres.url)
    store.append("ana", ONE)
    ours = connect(own_postgres.url).execute("SELECT pid FROM pg_stat_activity WHERE application_name = 'readerloop'")
    frozen = [int((own_postgres.data / "postmaster.pid").read_text().split()[0]), *(pid for (pid,) in ours)]
    try:
        for pid in frozen:
            os.kill(pid, signal.SIGSTOP)
        with pytest.raises(ServerError):
            store.append("ana", TWO)
    finally:
        for pid in reversed(frozen):
            os.kill(pid, signal.SIGCONT)
    assert store.read("ana").entries == [ONE]


def test_the_planners_statistics_keep_no_sample_of_a_reader(postgres_url, opened, connect):
    store, admin = opened(postgres_url), connect(postgres_url)
    for number in range(10):
        store.append(f"canary{number % 3}", StreamEntry(f"canary{number}", "canary", "canary"))
    admin.execute("ANALYZE")
    samples = admin.execute("SELECT pg_stats::text FROM pg_stats WHERE schemaname = 'public'").fetchall()
    assert samples
    assert "canary" not in repr(samples)


def test_several_hosts_and_a_socket_reach_the_same_store(own_postgres, opened):
    server, login = own_postgres, f"tests:{own_postgres.password}"
    with (server.data / "postgresql.conf").open("a") as settings:
        settings.write(f"unix_socket_directories = '{server.folder}'\n")
    server.restart()
    opened(server.url).append("ana", ONE)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        down = deaf.getsockname()[1]
        for rest in (
            f"127.0.0.1:{down},127.0.0.1:{server.port}/postgres?target_session_attrs=read-write",
            f"/postgres?host=127.0.0.1,127.0.0.1&port={down},{server.port}",
            f"/postgres?host={server.folder}&port={server.port}",
            f"{quote(str(server.folder), safe='')}:{server.port}/postgres",
        ):
            assert opened(f"postgresql://{login}@{rest}").read("ana").entries == [ONE]


@pytest.mark.parametrize("schema", ["public", "saga"])
def test_the_documented_backup_restores(postgres, opened, connect, schema):
    source, target, option = postgres.new_database(), postgres.new_database(), f"?options=-csearch_path%3D{schema}"
    for url in (source, target):
        connect(url).execute(f"CREATE SCHEMA IF NOT EXISTS {schema}")
    opened(source + option).append("ana", ONE)
    page = (Path(__file__).parents[3] / "docs" / "guides" / "stores.md").read_text(encoding="utf-8")
    pattern = re.search(r"pg_dump -t '(.*?)'", page)[1]
    dump = subprocess.check_output([postgres.programs / "pg_dump", "-t", pattern, source])
    subprocess.run([postgres.programs / "psql", "-qX", "-v", "ON_ERROR_STOP=1", target], input=dump, check=True)
    restored = opened(target + option)
    restored.append("ana", TWO)
    assert restored.read("ana").entries == [ONE, TWO]
