"""Run readerloop from a checkout. Needs only Python 3.11 or later, and sets up .venv by itself.

python dev.py bench              the leaderboard; any other readerloop command works too
python dev.py test [ARGS]        pytest, without the slow tests (`-m slow` runs those)
python dev.py lint               ruff, mypy and the import layers
python dev.py pin [--upgrade]    rewrite requirements-dev.txt from pyproject.toml
"""

import sys

# This file keeps to syntax that old versions of Python 3 can parse, so that they get as far as this message.
# ruff: noqa: E402
OLDEST_PYTHON = (3, 11)
if sys.version_info < OLDEST_PYTHON:
    print(
        f"error: readerloop needs Python 3.11 or later, and this is {sys.version.split()[0]}. "
        "Run dev.py with a newer one, such as python3.11.",
        file=sys.stderr,
    )
    sys.exit(2)

import hashlib
import importlib.util
import json
import os
import re
import subprocess
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYPROJECT = ROOT / "pyproject.toml"
PINS = ROOT / "requirements-dev.txt"
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")
PIP_INSTALL = (PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
EDITABLE_BUILD_TOOLS = ("hatchling", "editables")
UNPINNED_EXTRAS = {"nli"}  # gigabytes, and different on every platform
LINTERS = (
    (PYTHON, "-m", "ruff", "check"),
    (PYTHON, "-m", "ruff", "format", "--check"),
    (PYTHON, "-m", "mypy"),
    (SCRIPTS / "lint-imports",),
)
TEST_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",  # every core has a worker already
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),  # glibc keeps the memory of freed arrays for the next ones
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
}


class SetupError(Exception):
    """What went wrong in setting up, and what would mend it."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run_step(*command: str | Path, failure: str) -> None:
    """Run a set-up command, keeping it off the standard input and output that belong to the job."""
    if subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        raise SetupError(failure)


def create_venv() -> None:
    """Make .venv, or finish one that was cut short."""
    mend = "On Debian and Ubuntu, run `sudo apt install python3-venv` and try again."
    if not PYTHON.exists():
        if not all(importlib.util.find_spec(module) for module in ("venv", "ensurepip")):
            raise SetupError(f"this Python cannot make virtual environments. {mend}")
        say(f"Creating {VENV}")
        run_step(sys.executable, "-m", "venv", VENV, failure=f"could not create {VENV}. Delete it and try again.")
    if subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode:
        run_step(PYTHON, "-m", "ensurepip", failure=f"{VENV} has no pip. {mend}")


def set_up(*, tools: bool) -> None:
    """Install the project, and the development tools if asked, unless that is already done for these pins."""
    digest = hashlib.sha256(os.fsencode(ROOT) + PYPROJECT.read_bytes() + PINS.read_bytes()).hexdigest()
    stamp = VENV / "installed.txt"
    installed = stamp.read_text().split() if stamp.exists() and PYTHON.exists() else []
    if digest in installed and (not tools or "tools" in installed):
        return
    create_venv()
    stamp.unlink(missing_ok=True)
    say(f"Installing readerloop{' and its development tools' if tools else ''}; later runs skip this")
    failure = f"pip failed, for the reason above. Check the network, or delete {VENV}, and try again."
    wanted = ("-r", PINS.name) if tools else ("-c", PINS.name, *EDITABLE_BUILD_TOOLS)
    # Compiling everything takes most of pip's time. Python compiles the little that is imported, if it may save it.
    install = (*PIP_INSTALL, "--compile" if os.environ.get("PYTHONDONTWRITEBYTECODE") else "--no-compile")
    if tools:  # the pip that comes with Python 3.11 takes twice as long over so many packages
        run_step(*install, "-c", PINS.name, "--upgrade", "pip", failure=failure)
    run_step(*install, *wanted, failure=failure)
    run_step(*install, "-c", PINS.name, "--no-build-isolation", "-e", ".", failure=failure)
    # pip compiles what it installs, but not an editable project
    run_step(PYTHON, "-m", "compileall", "-q", "src", failure="the source has a syntax error.")
    stamp.write_text(f"{digest} tools" if tools else digest)


def pin(options: list[str]) -> int:
    """Pin all that pyproject.toml asks for. Existing pins stay as they are, unless upgrading."""
    if options not in ([], ["--upgrade"]):
        raise SetupError("the only option of `pin` is --upgrade.")
    create_venv()
    version = subprocess.check_output([PYTHON, "--version"], text=True).strip()
    if not version.startswith("Python 3.11."):
        raise SetupError(f"pins must suit Python 3.11, and {VENV} has {version}. Delete it and use Python 3.11.")
    pyproject = tomllib.loads(PYPROJECT.read_text(encoding="utf-8"))
    extras = sorted(set(pyproject["project"].get("optional-dependencies", {})) - UNPINNED_EXTRAS)
    wanted = [f".[{','.join(extras)}]" if extras else ".", *pyproject["dependency-groups"]["dev"]]
    kept = ["-c", PINS.name] if PINS.exists() and not options else []
    report = VENV / "resolved.json"
    resolve = (*PIP_INSTALL, "--dry-run", "--ignore-installed", "--report", report)
    failure = "pip could not resolve the dependencies. If an existing pin is in the way, delete its line."
    run_step(*resolve, *kept, *wanted, *EDITABLE_BUILD_TOOLS, failure=failure)
    packages = [entry["metadata"] for entry in json.loads(report.read_bytes())["install"]]
    versions = {re.sub(r"[-_.]+", "-", package["name"]).lower(): package["version"] for package in packages}
    del versions[pyproject["project"]["name"]]
    lines = ["# Written by `python dev.py pin` from pyproject.toml."]
    lines += [f"{name}=={versions[name]}" for name in sorted(versions)]
    PINS.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
    say(f"Pinned {len(versions)} packages in {PINS.name}")
    return 0


def hand_over(*arguments: str) -> int:
    """Become the environment's Python where the system allows, so that signals reach the job directly."""
    command = [str(PYTHON), *arguments]
    if os.name == "posix":
        os.execv(PYTHON, command)
    return subprocess.call(command)


def main(words: list[str]) -> int:
    if not words or words[0] in ("-h", "--help"):
        print(__doc__, end="")
        return 0
    verb, rest = words[0], words[1:]
    if verb == "pin":
        return pin(rest)
    tools = verb in ("test", "lint")
    if tools:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    set_up(tools=tools)
    if verb == "lint":
        codes = [subprocess.call(linter, cwd=ROOT) for linter in LINTERS]
        return int(any(codes))
    if verb == "test":
        os.chdir(ROOT)
        os.environ.update(TEST_ENVIRONMENT | dict(os.environ))
        return hand_over("-m", "pytest", "-n", "auto", "--dist", "worksteal", "-m", "not slow", *rest)
    return hand_over("-P", "-m", "readerloop", *words)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except (SetupError, OSError) as error:
        say(f"error: {error}")
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
