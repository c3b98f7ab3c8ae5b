import pytest

from readerloop.core.results import Finding
from readerloop.report.evidence import FindingCard


@pytest.mark.slow
def test_a_continuity_finding_shows_each_quote_once(cli, tmp_path):
    (tmp_path / "story.yaml").write_text("characters: [{name: Tobias}]")
    chapters = ["Tobias had grey eyes.", "Tobias had green eyes."]
    for number, text in enumerate(chapters, 1):
        (tmp_path / f"{number}.txt").write_text(text)
    page = cli("continuity", "1.txt", "2.txt", "--story", "story.yaml", "--format", "html", cwd=tmp_path).stdout
    assert [page.count(text) for text in chapters] == [1, 1]


@pytest.mark.parametrize(
    ("message", "shown"),
    [('"He said "no": twice": Odd.', "Odd."), ('"He said...": Odd.', "Odd."), ('"Other": Odd.', '"Other": Odd.')],
)
def test_only_the_quote_below_is_taken_from_a_message(message, shown):
    evidence = {"quote": 'He said "no": twice'}
    finding = Finding(subject="all", rule="r", severity="note", message=message, evidence=evidence)
    assert FindingCard(finding, [], repeated=False).gist == shown
