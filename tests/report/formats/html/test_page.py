import re
from html.parser import HTMLParser

import pytest

from readerloop import check_plan, load_story
from readerloop.core.results import Figure, Finding, Result
from readerloop.report import render

COMMANDS = ["bench", "audit", "check", "continuity", "score", "fit", "compare", "other"]


class Page(HTMLParser):
    def __init__(self, result):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.source = render(result, "html")
        self.feed(self.source[self.source.index("<body>") :])

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS)
def test_users_text_stays_text(everything, hostile, command):
    page = Page(everything(hostile, command))
    assert not page.tags & {"script", "img", "style", "a"}
    assert not page.attributes & {"onerror", "src", "href", "style"}
    assert hostile.replace("\x1b", "\\x1b") in page.text
    assert "\x1b" not in page.source


@pytest.mark.slow
@pytest.mark.parametrize(("command", "charts"), [("bench", 4), ("score", 2), ("fit", 3), ("check", 1)])
def test_each_verb_draws_its_charts(everything, command, charts):
    assert Page(everything("mine", command)).source.count('role="img"') == charts


@pytest.mark.slow
def test_harm_and_gaps_have_signs(everything):
    page = Page(everything("mine"))
    heat = page.source[page.source.index('id="heat"') : page.source.index('id="curves"')]
    assert re.findall(r"<td[^>]*>([^<]*)", heat) == ["0.500", "▼ −0.300", "n/a", "▽ −0.050"]


@pytest.mark.parametrize(
    "junk", [None, 7, "text", [None, 3, {}], {"name": [], "a": 1}, [{"subject": "a", "values": [1e99]}]]
)
@pytest.mark.parametrize("command", COMMANDS)
def test_a_hand_edited_result_still_shows_its_figures(junk, command):
    keys = ["story", "world", "scenarios", "readers", "require", "control", "gated", "method", "chapters_unread"]
    charts = dict.fromkeys(["retention", "reliability", "reader", "distributions", "emotion"], junk)
    evidence = dict.fromkeys(["quote", "against", "events", "difference", "chapter"], junk)
    result = Result(
        command=command,
        passed=True,
        settings=dict.fromkeys(keys, junk) | {"charts": charts},
        results=[
            Figure(subject="a", metric="ncfu", value=1.7e308, low=-1.7e308, high=0, n=1),
            Figure(subject="a", metric="semantic_score", value=0.125, n=1),
        ],
        findings=[Finding(subject="a", rule="r", severity="note", message="m", evidence=evidence)],
    )
    page = Page(result)
    assert "0.125" in page.text
    assert ("data is malformed" in page.text) == (command in ("bench", "score", "fit", "compare", "check"))


def test_each_metric_on_the_page_is_explained_and_components_follow_their_composite():
    rows = [Figure(subject="a", metric=name, value=0.5, n=2) for name in ("contradiction_rate", "story_consistency")]
    page = Page(Result(command="continuity", passed=True, results=rows))
    named = re.findall(r'class="term" popovertarget="([^"]+)"', page.source)
    assert named == ["about-story_consistency", "about-contradiction_rate"]
    assert re.findall(r'popover id="([^"]+)"', page.source) == named
    assert "Lower is better" in page.text


def test_ten_thousand_plans_make_a_small_page_that_keeps_the_worst():
    names = [f"plan{at}" for at in range(10_000)]
    rows = [Figure(subject=name, metric="semantic_score", value=0.9, n=5) for name in names]
    found = [Finding(subject=name, rule="common", severity="warning", message="m") for name in names]
    found.append(Finding(subject="plan9000", rule="rare", severity="warning", message="seen once"))
    found.append(Finding(subject="plan9999", rule="grave", severity="error", message="broken"))
    page = Page(Result(command="check", passed=False, results=rows, findings=found))
    assert len(page.source) < 100_000
    for words in ("1 of 10,000 plans did not", "worst 50 of 10,000", "60 of 10,002", "seen once", "broken"):
        assert words in page.text
    assert re.findall(r'scope="row">(\w+)', page.source)[0] == "plan9999"


@pytest.mark.slow
def test_a_checked_plan_is_drawn_against_its_waypoints(tmp_path):
    story = tmp_path / "story.yaml"
    waypoints = "[{position: 0.2, emotion: Fear}, {position: 0.6, emotion: grief}]"
    story.write_text(f"title: T\nemotion: {{resolution_emotion: joy, waypoints: {waypoints}}}\n")
    path = [{"position": 0.3, "emotion": "fear"}, {"position": 1, "emotion": "Joy"}]
    result = check_plan({"arcs": [{"theme": "home"}], "emotion_trajectory": path}, load_story(story))
    (chart,) = result.settings["charts"]["emotion"]
    assert [each["hit"] for each in (*chart["waypoints"], chart["resolution"])] == [True, False, True]
    assert "Missed: grief at 0.6." in Page(result).text
