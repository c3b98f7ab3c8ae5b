"""The docs' examples run, their links lead somewhere, and they name every option.

A `bash` or `python` block is run, in a project made by `init`. An `sh` block needs a server or a download.
A `text` block quotes the output of the command before it, with `...` for what it leaves out.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main

import readerloop
from readerloop.cli import app

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(bash|python|text)\n(.*?)^```", re.S | re.M)


def run(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        command, cwd=folder, env={**os.environ, "PATH": path}, capture_output=True, text=True, timeout=900
    )


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    text = page.read_text()
    if "\nreaderloop init" not in text:
        assert run(["readerloop", "init"], tmp_path).returncode == 0
    (tmp_path / "chapters").mkdir()
    (tmp_path / "chapters" / "1.md").write_text("Oda opened the door.")
    for language, block in BLOCK.findall(text):
        if language == "bash":
            for line in block.splitlines():
                done = run(["bash", "-c", line], tmp_path)
                assert done.returncode == ("# exits 1" in line), line + done.stdout + done.stderr
                tmp_path /= "".join(re.findall(r"&& cd (\w+)", line))
        elif language == "text":
            for quoted in re.split(r"\.\.\.|\n", block):
                assert " ".join(quoted.split()) in " ".join(done.stdout.split())
        elif named := re.match(r"# (\w+\.py)\n", block):
            (tmp_path / named[1]).write_text(block)
        else:
            (tmp_path / "example.py").write_text(block if not block.startswith(">>>") else f"{block!r}")
            runner = ["-m", "doctest"] if block.startswith(">>>") else ["-m", "pytest"] if "def test_" in block else []
            done = run([sys.executable, *runner, "example.py"], tmp_path)
            assert done.returncode == 0, block + done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_readme_links_to_every_page():
    linked = re.findall(r"\]\(([^)#]+)", (ROOT / "README.md").read_text())
    assert set(PAGES) - {ROOT / target for target in linked} == {ROOT / "README.md"}


def test_the_command_reference_names_every_option():
    text = (ROOT / "docs" / "reference" / "commands.md").read_text()
    for name, command in typer.main.get_command(app).commands.items():
        usage = re.search(rf"^readerloop {name}\b.*(\n .*)*", text, re.M)[0]
        usage = usage.replace("MODEL", re.search(r"`MODEL`.* is (.*)", text)[1])
        options = {option for each in command.params for option in each.opts if option.startswith("--")}
        assert set(re.findall(r"--[\w-]+", usage)) == options - {"--format", "--details"}, name


def test_the_docs_import_only_public_names():
    for page in PAGES:
        for module, names in re.findall(r"from (readerloop\S*) import (.*)", page.read_text()):
            assert module == "readerloop.testing" or (
                module == "readerloop" and {*names.split(", ")} <= {*readerloop.__all__}
            )
