import sys

import pytest

from readerloop import InputError, Story
from readerloop.blocks import Layout
from readerloop.methods.loading import load_method

SOURCE = """
from dataclasses import dataclass
from neighbour_of_method import PACE

@dataclass
class Mine:
    story: object
    def observe(self, feedback): pass
    def state(self, reader, chapter, context): return {"preferences": {"pace": PACE}}
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    (tmp_path / "my_method.py").write_text(SOURCE, encoding="utf-8-sig", newline="\r\n")
    (tmp_path / "neighbour_of_method.py").write_text("PACE = 0.75")
    (tmp_path / "broken.py").write_text("x = 1\nclass :")
    (tmp_path / "mine-1.dist-info").mkdir()
    (tmp_path / "mine-1.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: mine\nVersion: 1\n")
    (tmp_path / "mine-1.dist-info/entry_points.txt").write_text("[readerloop.methods]\nplugged = my_method:Mine\n")


@pytest.mark.parametrize("name", ["my_method.py:Mine", "my_method:Mine", "plugged"])
def test_a_method_loads_from_a_file_a_module_or_an_entry_point(name):
    state = load_method(name).cohort(Layout(Story()), ["ana"]).state(1, -1)
    assert state.preferences[:2, 0].tolist() == [0.75, 0.5]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("moving_avg", "Did you mean 'moving_average'"),
        ("pluged", "Did you mean 'plugged'"),
        ("my_method.py", "Write it as my_method.py:Mine"),
        ("my_method.py:Mien", "Did you mean 'Mine'"),
        ("my_method.py:PACE", "not a class"),
        ("nowhere.py:Mine", "no such file"),
        ("nowhere:Mine", "Install it"),
        ("broken.py:Mine", "broken.py:2: .*SyntaxError"),
    ],
)
def test_a_name_that_leads_nowhere_says_why(name, message):
    with pytest.raises(InputError, match=message):
        load_method(name)
