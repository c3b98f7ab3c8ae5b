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
    (tmp_path / "needy.py").write_text("import nowhere")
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
        ("nowhere:Mine", "^module nowhere .* Install it"),
        ("needy.py:Mine", "needy.py:1: .*'nowhere'. Install it for .*python"),
        ("broken.py:Mine", "broken.py:2: .*SyntaxError"),
    ],
)
def test_a_name_that_leads_nowhere_says_why(name, message):
    with pytest.raises(InputError, match=message):
        load_method(name)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le"])
def test_a_file_in_utf_16_is_to_be_saved_as_utf_8(tmp_path, encoding):
    (tmp_path / "wide.py").write_text(SOURCE, encoding=encoding)
    with pytest.raises(InputError, match=r"wide.py: .*UTF-16. Save it as UTF-8"):
        load_method("wide.py:Mine")


@pytest.mark.parametrize("seconds", [0, -1, float("nan")])
def test_a_time_out_must_be_positive(seconds):
    with pytest.raises(InputError, match="above 0"):
        load_method("engine").instance(Story(), seconds)
