import subprocess
import sys
import traceback
from pathlib import Path

import pytest

from readerloop.core.errors import InputError
from readerloop.engine.stores import StreamEntry, open_store


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("url", [None, "sqlite://", ":memory:", "sqlite:///:memory:"])
def test_each_store_in_memory_is_new(url, tmp_path):
    open_store(url).append("ana", StreamEntry("e1", "{}"))
    assert open_store(url).read("ana").entries == []
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["readers.db", "my readers #1 é.db", "ana@home.db", "100%.db"])
def test_paths_and_urls_name_the_same_file(name, tmp_path, opened):
    addresses = [name, Path(name), f"sqlite:///{name}", f"sqlite:///{tmp_path / name}"]
    for number, address in enumerate(addresses):
        opened(address).append("ana", StreamEntry(str(number), "{}"))
    assert opened(tmp_path / name).read("ana").position.length == 4


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("", "empty"),
        (7, "not by int"),
        (".", "not a file"),
        ("x" * 300, "cannot be opened"),
        ("missing/readers.db", "folder does not exist"),
        ("sqlite://readers.db", "three slashes"),
        ("sqlite:readers.db", "cannot be read"),
        ("sqlite:///readers.db?mode=ro", "no options"),
        ("postgress://ana:hunter2@localhost/app", "Did you mean 'postgres"),
        ("mysql://ana:hunter2@localhost/app", "unknown kind of store 'mysql'"),
        ("postgresql://ana:hunter2/app", "cannot be read"),
        ("postgresql:/ana:hunter2@localhost/app", "cannot be read"),
        ("postgresql://ana:a@hunter2@localhost/app", "%40"),
        ("postgresql://ana:1/hunter2@localhost/app", "%2F"),
        ("postgresql://localhost?password=a@hunter2", "%40"),
        ("postgresql://ana:hunter2%zz@localhost/app", "cannot be read"),
        ("host=localhost dbname=app", "cannot be read"),
        ("ana:hunter2@localhost/app", "cannot be read"),
        ("host=localhost password=hunter2", "cannot be read"),
    ],
)
def test_a_bad_address_is_refused_without_its_password(address, cause, tmp_path):
    with pytest.raises(InputError, match=cause) as refusal:
        open_store(address)
    assert "hunter2" not in "".join(traceback.format_exception(refusal.value))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("missing", "works", "fails", "extra"),
    [
        ("sqlalchemy", None, "old.db", "store"),
        ("alembic", "old.db", "new.db", "store"),
        ("psycopg", "old.db", "postgresql://localhost/app", "postgres"),
    ],
)
@pytest.mark.slow
def test_a_library_is_needed_only_where_it_is_used(missing, works, fails, extra):
    open_store("old.db").close()
    script = f"""
import sys
sys.modules[{missing!r}] = None
from readerloop.engine.stores import open_store
open_store({works!r}).ping()
try:
    open_store({fails!r})
except ValueError as error:
    print(error)
"""
    assert f"readerloop[{extra}]" in subprocess.check_output([sys.executable, "-c", script], text=True)
