"""The ways in: a wheel, a git URL, and dev.py in a fresh checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
SMALL_BENCH = ("--scenario", "explicit", "--readers", "50", "--chapters", "8", "--format", "json")


def run(*command, cwd, expect=0, **variables):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH" and name[:4] != "GIT_"}
    done = subprocess.run(command, cwd=cwd, env=inherited | variables, capture_output=True, text=True, timeout=900)
    assert done.returncode == expect, done.stdout + done.stderr
    return done


def files_in(package):
    return {path.relative_to(package) for path in package.rglob("*") if path.is_file() and path.suffix != ".pyc"}


@pytest.fixture
def checkout(tmp_path):
    """What a clone would hold, in a folder with a space in its name."""
    copy = tmp_path / "a checkout"
    shutil.copytree(ROOT / "src", copy / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "dev.py", "requirements-dev.txt", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    return copy


def wheel(checkout):
    # The source archive, and the wheel from that. The install from git is the one that builds in isolation.
    run(sys.executable, "-m", "build", "--no-isolation", cwd=checkout)
    return next((checkout / "dist").glob("*.whl"))


def git_url(checkout):
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
    for step in (["init"], ["add", "."], ["commit", "-m", "Snapshot"]):
        run(*git, *step, cwd=checkout)
    return f"git+{checkout.as_uri()}"


@pytest.mark.slow
@pytest.mark.parametrize("source", [wheel, git_url])
def test_installs_and_runs_away_from_the_checkout(source, checkout, tmp_path):
    python, readerloop = (tmp_path / "env" / SCRIPTS / name for name in ("python", "readerloop"))
    run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=tmp_path)
    install = (sys.executable, "-m", "pip", "--python", python, "install", "--no-compile")
    run(*install, "-c", ROOT / "requirements-dev.txt", source(checkout), cwd=tmp_path)
    expected = files_in(checkout / "src" / "readerloop")
    checkout.rename(tmp_path / "gone")

    package = run(python, "-c", "import readerloop; print(*readerloop.__path__)", cwd=tmp_path).stdout.strip()
    assert files_in(Path(package)) == expected >= {Path("py.typed"), Path("starter/story.yaml")}

    run(readerloop, "init", "serial", cwd=tmp_path)
    serial = tmp_path / "serial"
    run(readerloop, "check", "plan.yaml", "--story", "story.yaml", "--fail-on-warning", cwd=serial)
    done = run(readerloop, "bench", "method.py:MyMethod", "--story", "story.yaml", *SMALL_BENCH, cwd=serial)
    assert "method.py:MyMethod" in {row["subject"] for row in json.loads(done.stdout)["results"]}


@pytest.mark.slow
def test_dev_sets_up_once_and_only_what_the_job_needs(checkout, tmp_path):
    dev = (sys.executable, checkout / "dev.py")
    first = run(*dev, "bench", *SMALL_BENCH, cwd=tmp_path)
    assert json.loads(first.stdout)["command"] == "bench"
    assert "Installing" in first.stderr
    assert not list((checkout / ".venv" / SCRIPTS).glob("pytest*"))

    assert run(*dev, "init", "serial", cwd=tmp_path).stderr == ""
    run(*dev, "init", "serial", cwd=tmp_path, expect=2)

    with (checkout / "requirements-dev.txt").open("a") as pins:
        pins.write("# changed\n")
    assert "Installing" in run(*dev, "--version", cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("handicap", "message"),
    [
        ("sys.version_info = (3, 10, 0)", "needs Python 3.11 or later"),
        ("sys.modules['ensurepip'] = None", "apt install python3-venv"),
    ],
)
def test_dev_says_what_this_python_lacks(checkout, handicap, message):
    script = f"import runpy, sys; {handicap}; runpy.run_path('dev.py', run_name='__main__')"
    done = run(sys.executable, "-c", script, "bench", cwd=checkout, expect=2)
    assert message in done.stderr
    assert not (checkout / ".venv").exists()


@pytest.mark.slow
@pytest.mark.parametrize(("ci", "workers", "exit_code"), [("true", "0", 1), ("true", "2", 1), ("", "0", 0)])
def test_a_skipped_test_fails_the_run_only_in_ci(tmp_path, ci, workers, exit_code):
    shutil.copy(ROOT / "tests" / "conftest.py", tmp_path)
    (tmp_path / "test_it.py").write_text("import pytest\ndef test_it(): pytest.skip()\n")
    done = run(
        sys.executable, "-m", "pytest", "-n", workers, cwd=tmp_path, expect=exit_code, CI=ci, PYTHONPATH=str(ROOT)
    )
    assert "1 skipped" in done.stdout
