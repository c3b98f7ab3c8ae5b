import pytest

from readerloop import Story, check_plan
from readerloop.checks.plan.gate import PlanGate, plans_in

STORY = Story(characters=[{"name": "Nils", "died": 2}], themes=["debt"])
ACT = "Nils opens the gate."


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("o.yaml", f"chapters:\n- {ACT}\n- title: Flood\n  theme: debt\n- title: After\n  summary: {ACT}\n", 6),
        ("o.yaml", f"acts:\n- chapters:\n  - {{number: 2, theme: debt, beats: [{ACT}]}}\n  - {ACT}\n", 4),
        ("o.yaml", f"chapters:\n  2: {{theme: debt, synopsis: {ACT}}}\n  3: {ACT}\n", 3),
        (
            "o.md",
            f"# Mill\nTheme: debt\n## Prologue\nRain.\n## Chapter 1\n## Chapter 2\n{ACT}\n## Chapter 3\n- {ACT}\n",
            9,
        ),
        ("o.md", f"## Act I\n### Gate\n**Theme:** debt\n\n---\n### Flood\n{ACT}\n## Act II\n### After\n{ACT}\n", 10),
        ("o.md", f"# Outline\nThemes: debt\n\n- **Chapter 2:** {ACT}\n- **Chapter 3:** {ACT}\n", 5),
        ("o.md", f"# Outline\nThemes: debt\n\n1. Rain falls.\n2. {ACT}\n3. {ACT}\n", 6),
    ],
)
def test_chapter_n_is_scene_n(tmp_path, name, text, line):
    (tmp_path / name).write_text(text, encoding="utf-8")
    from_folder, failures = PlanGate(STORY).check_all(plans_in([str(tmp_path)], STORY))
    assert not failures
    for result in (from_folder, check_plan(tmp_path / name, STORY)):
        found = [(each.rule, each.line) for each in result.findings if each.severity != "note"]
        assert found == [("acts-against-status", line)]


def test_a_reply_with_headings_and_json_is_still_its_json():
    reply = f'## One\n## Two\nHere: {{"arcs": [{{"theme": "debt", "scenes": [{{"objective": "{ACT}"}}]}}]}}'
    assert check_plan(reply, STORY).passed
