"""What all tests share: seeded property tests, the command line as a fixture, and no silent skips in CI."""

import gc
import os
import subprocess
import sys

import pytest
from hypothesis import settings

pytest_plugins = ["tests.fixtures.chat", "tests.fixtures.databases", "tests.fixtures.server"]

settings.register_profile("readerloop", derandomize=True, deadline=None)
settings.load_profile("readerloop")


@pytest.fixture(scope="session")
def cli():
    """Run `readerloop ARGS` in its own process. `stdin` is text or bytes; the output is always text."""

    def run(*args, stdin="", cwd=None):
        done = subprocess.run(
            [sys.executable, "-m", "readerloop", *map(str, args)],
            input=stdin.encode() if isinstance(stdin, str) else stdin or b"",
            cwd=cwd,
            env={**os.environ, "PYTHONIOENCODING": "utf-8"},
            capture_output=True,
            timeout=600,
        )
        done.stdout, done.stderr = (raw.decode().replace(os.linesep, "\n") for raw in (done.stdout, done.stderr))
        return done

    return run


@pytest.fixture
def cli_in_process(monkeypatch, capsys):
    """As `cli`, a second sooner for each call. For tests that are not about the process, its input or its signals."""
    from readerloop.cli import main

    def run(*args, cwd="."):
        with monkeypatch.context() as patch:
            patch.chdir(cwd)
            patch.setattr(sys, "argv", ["readerloop", *map(str, args)])
            with pytest.raises(SystemExit) as exited:
                main()
        return subprocess.CompletedProcess(args, exited.value.code, *capsys.readouterr())

    monkeypatch.delenv("READERLOOP_DEBUG", raising=False)
    return run


@pytest.fixture(autouse=True)
def _own_imports(tmp_path_factory):
    """Loading a method makes its folder importable. No test may see another's, or results would hang on their order."""
    path, modules = list(sys.path), set(sys.modules)
    yield
    sys.path[:] = path
    for name in set(sys.modules) - modules:
        if tmp_path_factory.getbasetemp().name in repr(getattr(sys.modules[name], "__dict__", {}).get("__spec__")):
            del sys.modules[name]


def pytest_sessionstart():
    gc.set_threshold(20_000)  # importing makes millions of objects, and few are garbage


def pytest_collection_finish():
    gc.freeze()


def pytest_sessionfinish(session):
    """In CI a skipped test fails the run, since it would otherwise pass for a test that ran."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    in_ci = os.environ.get("CI", "").lower() == "true"
    if in_ci and reporter and reporter.stats.get("skipped") and session.exitstatus == pytest.ExitCode.OK:
        reporter.write_line("\nerror: tests were skipped, and with CI=true every test must run.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
