import sys

import pytest

from readerloop import Story
from readerloop.bench.run import run_bench
from readerloop.methods.loading import load_method
from readerloop.methods.user_modules import imported_from

METHOD = """
{at_the_top}

class Mine:
    def __init__(self, story): pass
    def observe(self, feedback): pass
    def state(self, reader, chapter, context):
        {when_called}
        return {{"preferences": {{"pace": tuning.PACE}}}}
"""
LAYOUTS = {
    "a module": ("tuning.py", "import tuning"),
    "a package": ("tuning/__init__.py", "import tuning"),
    "a namespace package": ("app/tuning.py", "from app import tuning"),
}


def write_versions(top, layout="a module", late=False):
    file, statement = LAYOUTS[layout]
    for version, pace in (("old", 0.2), ("new", 0.9)):
        (top / version / file).parent.mkdir(parents=True)
        (top / version / file).write_text(f"PACE = {pace}")
        source = METHOD.format(at_the_top="" if late else statement, when_called=statement if late else "")
        (top / version / "mine.py").write_text(source)


def pace(name):
    return load_method(name).build(Story()).state("ana", 1, None)["preferences"]["pace"]


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_two_versions_of_an_app_each_import_their_own_modules(tmp_path, layout, late):
    write_versions(tmp_path, layout, late)
    assert [pace(f"{tmp_path}/{version}/mine.py:Mine") for version in ("old", "new") * 2] == [0.2, 0.9] * 2
    for version, source in (("old", b"PACE = 0.2"), ("new", b"PACE = 0.9")):
        assert imported_from(tmp_path / version) == {LAYOUTS[layout][0]: source}


def test_a_module_comes_from_the_current_folder_and_a_file_s_neighbours_do_not(tmp_path, monkeypatch):
    write_versions(tmp_path)
    monkeypatch.chdir(tmp_path / "new")
    sys.path.insert(0, "")  # as under `python -m`
    assert [pace(name) for name in ("../old/mine.py:Mine", "mine:Mine") * 2] == [0.2, 0.9] * 2


def test_a_neighbour_never_displaces_what_is_installed(tmp_path):
    write_versions(tmp_path)
    for name in ("random", "numpy", "readerloop"):
        (tmp_path / f"old/{name}.py").write_text("1 / 0")
    before = dict(sys.modules)
    assert pace(f"{tmp_path}/old/mine.py:Mine") == 0.2
    assert all(sys.modules[name] is module for name, module in before.items())


@pytest.mark.slow
def test_workers_keep_the_versions_apart_too(tmp_path):
    write_versions(tmp_path)
    names = [f"{tmp_path}/{version}/mine.py:Mine" for version in ("old", "new")]
    options = {"scenarios": ["explicit", "drift"], "readers": 40, "chapters": 5, "sample": 0}
    together = run_bench(Story(), names, workers=2, **options)
    for name in names:
        assert together.figure("ncfu", name) == run_bench(Story(), [name], workers=1, **options).figure("ncfu", name)
    assert together.figure("ncfu", names[0]).value != together.figure("ncfu", names[1]).value
