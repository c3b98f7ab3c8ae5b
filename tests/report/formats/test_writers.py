"""What holds in every format, and what Markdown and JUnit owe to their readers."""

import json
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from readerloop.core.results import Figure, Finding, Result
from readerloop.report import formats, render
from readerloop.report.formats import FORMATS, writer
from readerloop.report.parts import Passages, Preformatted, QuotedPassage, ViewSection
from readerloop.report.view import View
from readerloop.report.views import VERBS

COMMANDS = (*VERBS, "unheard-of")
ODD = {
    "<script>alert(1)</script>": "<script>alert(1)</script>",
    "**b** [a](b) ![c](d) `e` | f \\| g": "**b** [a](b) ![c](d) `e` | f \\| g",
    "```\n# h": "```\\n# h",
    "\x1b[2J\x00\x0b\r": "\\x1b[2J\\x00\\x0b\\r",
    '=SUM(A1)&amp;"]]>': '=SUM(A1)&amp;"]]>',
    "魔法 été": "魔法 été",
}
"""As written, and as it must be shown."""
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
OUR_TAGS = {"h2", "h3", "p", "ul", "li", "strong", "code", "table", "thead", "tbody", "tr", "th", "td"}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def figure(metric, value, subject="mine", n=5, **fields):
    return Figure(subject=subject, metric=metric, value=value, n=n, **fields)


def finding(rule, severity="error", subject="mine", message="It broke.", **fields):
    return Finding(subject=subject, rule=rule, severity=severity, message=message, **fields)


def holding(text, command):
    return Result(
        command=command,
        passed=False,
        settings={"story": text, "require": [text], "method": text, "path": text, "before": text, "after": text},
        results=[figure("ncfu", None, text, reason=text), figure("ncfu", 0.5, "other"), figure(text, 1, text)],
        findings=[finding(text, subject=text, message=text, path=text, evidence={"quote": text})],
    )


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("written", ODD)
def test_users_text_stays_text(written, command):
    result, shown = holding(written, command), ODD[written]
    reports = {form: render(result, form) for form in FORMATS if form != "html"}
    assert all(report.replace("\n", "").isprintable() for report in reports.values())
    assert shown in reports["text"]
    assert Result.parse(json.loads(reports["json"])) == result
    assert fromstring(reports["junit"].encode()).find(".//failure").get("message") == shown
    page = Page(MARKDOWN.render(reports["markdown"]))
    assert page.text.replace("`", "").count(shown.replace("`", "")) >= 5  # a message's own code spans are kept
    assert page.text.count(shown) >= 4
    plain = Page(MARKDOWN.render(render(holding("plain", command), "markdown")))
    assert [tag for tag in page.tags if tag != "code"] == [tag for tag in plain.tags if tag != "code"]


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS)
def test_users_text_stays_text_in_html(command):
    page = Page(render(holding(" ".join(ODD) + "\uffff", command), "html"))
    assert "script" not in page.tags
    assert all(text in page.text for text in ODD if text.isprintable())
    assert not {"\x1b", "\x00"} & set(page.text)


@settings(max_examples=60)
@given(st.text(st.sampled_from("`|\\ <>*_[]()#!&\n\t~-a1.\ufffe\uffff\x85"), min_size=1, max_size=12) | st.text())
def test_any_text_keeps_the_structure(text):
    result = holding(text, "check")
    assert fromstring(render(result, "junit").encode()).get("failures") == "1"
    tags = Page(MARKDOWN.render(render(result, "markdown"))).tags
    assert set(tags) <= OUR_TAGS
    assert (tags.count("h2"), tags.count("strong"), tags.count("table")) == (1, 1, 1)


def test_links_and_mentions_are_only_ever_in_code():
    message = "@ada see #12 www.example.com https://example.com a@example.com :smile: $x$"
    report = render(Result(command="check", passed=False, findings=[finding("r", message=message)]), "markdown")
    inline = [child for token in MARKDOWN.parse(report) for child in token.children or ()]
    assert set(message.split()) - {"see"} <= {each.content for each in inline if each.type == "code_inline"}


def test_a_messages_own_code_spans_are_not_doubled():
    message = "Add `state` or `plan`. Run (`readerloop bench --resume`), and not `this or that."
    report = render(Result(command="audit", passed=False, findings=[finding("r", message=message)]), "markdown")
    assert "Add `state` or `plan`. Run (`readerloop bench --resume`), and not `` `this `` or that." in report


def replayed(comment, rule="scar"):
    wish = {"call": "observe", "reader": "u1", "event_id": "a1", "chapter": 1}
    events = [wish | {"comment": comment, "twin": wish}, {"call": "ask", "reader": "u1", "chapter": 2}]
    return finding(rule, evidence={"events": events, "difference": [{"field": "pace", "value": 0.75, "twin": 0.5}]})


@pytest.mark.parametrize("form", ["text", "markdown", "junit"])
def test_the_events_that_show_a_finding_are_listed(form):
    report = render(Result(command="audit", passed=False, findings=[replayed("Faster")]), form)
    assert (
        '   1. observe u1 a1 chapter 1 comment="Faster"\n'
        "      twin: observe u1 a1 chapter 1\n"
        "   2. ask u1 chapter 2\n"
        "  pace: 0.75 against 0.5"
    ) in report


def test_events_stay_text():
    result = Result(command="audit", passed=False, findings=[replayed(" ".join(ODD) + "\uffff"), finding("next")])
    assert Page(MARKDOWN.render(render(result, "markdown"))).tags.count("pre") == 1
    assert set(Page(MARKDOWN.render(render(result, "markdown"))).tags) <= OUR_TAGS | {"pre"}
    assert "<script>" in fromstring(render(result, "junit").encode()).find(".//failure").text


def test_events_crowd_no_finding_out_of_markdown():
    findings = [replayed(f"{at} {'long ' * 600}", f"rule{at}") for at in range(40)]
    report = render(Result(command="audit", passed=False, findings=findings), "markdown")
    assert len(report) < 16_000
    assert "`rule39` in `mine`: It broke. Its evidence is in `--format json`." in report


WRONG = dict.fromkeys(["world", "scenarios", "readers", "charts", "require", "horizon", "gated", "values", "trials"])


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("command", COMMANDS)
def test_any_valid_record_renders(command, form):
    rows = [figure("ncfu", 0.25, low=0.1, high=0.4), figure("new", None), figure("ncfu", 1e300, scenario="x", low=2)]
    odd = [finding("r", evidence={"events": [3], "metric": [], "against": 1, "difference": 2})]
    assert render(Result(command=command, passed=True), form)
    for given_settings in ({}, WRONG, dict.fromkeys(WRONG, 7), dict.fromkeys(WRONG, "x"), {key: [{}] for key in WRONG}):
        result = Result(command=command, passed=False, settings=given_settings, results=rows, findings=odd)
        assert "It broke." in render(result, form)


@pytest.mark.parametrize(
    ("fields", "verdict"),
    [
        ({"command": "check", "passed": True}, "PASSED"),
        ({"command": "check", "passed": False}, "FAILED"),
        ({"command": "audit", "passed": False, "findings": [finding("method-failed")]}, "COULD NOT FINISH"),
        ({"command": "bench", "passed": False, "findings": [finding("method-failed")]}, "COULD NOT FINISH"),
        ({"command": "bench", "passed": True}, "NO GATE SET"),
        ({"command": "audit", "passed": True, "results": []}, "NOT CHECKED"),
        ({"command": "compare", "passed": False, "findings": [finding("nothing-gated")]}, "NOT CHECKED"),
        ({"command": "continuity", "passed": True, "settings": {"claims": 0}}, "NOT CHECKED"),
    ],
)
def test_every_format_gives_the_same_verdict(fields, verdict):
    result = Result(**{"results": [figure("ncfu", 0.5)]} | fields)
    assert render(result, "markdown").startswith(f"## {verdict}:")
    assert f"\n{verdict}: " in render(result, "text")
    assert f">{verdict.capitalize()}</span>" in render(result, "html")


@pytest.mark.parametrize("text", ["short", "`魔` " * 3000])
def test_markdown_fits_a_comment_and_keeps_the_errors(text):
    rows = [figure("ncfu", None, f"{at}{text}", reason=f"{at}{text}") for at in range(300)]
    findings = [*[finding("w", "warning", message=text)] * 300, finding("last")]
    report = render(Result(command="bench", passed=False, results=rows, findings=findings), "markdown", details=True)
    assert len(report.encode()) < 65_536
    assert all(words in report for words in ("**error** `last`", "more findings", "more rows", "more reasons"))


def outcomes(passed, rows=(), findings=()):
    root = fromstring(render(Result(command="audit", passed=passed, results=rows, findings=findings), "junit").encode())
    for element in (root, *root):
        counts = [len(element.findall(f".//{tag}")) for tag in ("testcase", "failure", "error")]
        assert [int(element.get(key)) for key in ("tests", "failures", "errors")] == counts
    assert all(int(suite.get("skipped")) == len(suite.findall(".//skipped")) for suite in root)
    return {
        case.get("name"): next((child.tag for child in case if child.tag != "system-out"), "passed")
        for case in root.iter("testcase")
    }


def test_junit_never_passes_what_was_not_measured():
    rows = [figure("a", 1), figure("b", None), figure("c", 1, n=0)]
    assert outcomes(True, rows, [finding("w", "warning")]) == {"a": "passed", "b": "skipped", "c": "skipped"}


def test_junit_fails_the_figure_that_an_error_names():
    rows = [figure("a", 1), figure("b", 1), figure("c", None)]
    findings = [finding("a"), *(finding("require", evidence={"metric": metric}) for metric in "bc")]
    assert outcomes(False, rows, findings) == {
        "a": "failure",
        "b": "failure",
        "c": "skipped",
        "rule require": "failure",
    }


def test_junit_follows_the_verdict():
    assert outcomes(False, findings=[finding("method-failed")]) == {"rule method-failed": "error"}
    assert outcomes(False) == {"passed": "failure"}
    assert outcomes(True, findings=[finding("r")]) == {"checked": "error"}


def test_junit_has_the_attributes_that_jenkins_requires_and_no_others():
    rows, findings = [figure("a", 1), figure("b", None)], [finding("r", path="1.md", line=3)]
    root = fromstring(render(Result(command="audit", passed=False, results=rows, findings=findings), "junit").encode())
    counts = {"name", "time", "tests", "failures", "errors"}
    assert set(root.attrib) == counts
    assert {frozenset(suite.attrib) for suite in root} == {frozenset(counts | {"skipped"})}
    assert {frozenset(case.attrib) for case in root.iter("testcase")} == {frozenset({"name", "classname", "time"})}
    assert "1.md:3" in root.find(".//failure").text


class Quoting(View):
    BLOCKS = (
        Passages(
            [QuotedPassage("Her <b>eyes</b> were grey.", "chapter 1"), QuotedPassage("They were green.", "chapter 2")]
        ),
        Preformatted(["def test_it():", "    assert a < b  # ```", "x" * 2000], "python"),
    )

    def layout(self):
        yield ViewSection("own", "Own", self.BLOCKS)

    def evidence(self, finding):
        return list(self.BLOCKS)


@pytest.mark.parametrize(("form", "places"), [("text", 2), ("markdown", 2), ("html", 2), ("junit", 1)])
def test_passages_and_code_are_drawn_whole_in_a_section_and_under_a_finding(form, places):
    report = writer(form).write(Quoting(Result(command="new", passed=False, findings=[finding("r")])), False)
    if form != "text":
        report = Page(MARKDOWN.render(report) if form == "markdown" else report).text
    for words in ("Her <b>eyes</b> were grey.", "They were green.", "    assert a < b  # ```\n", "x" * 2000):
        assert report.count(words) == places


def test_a_new_format_takes_one_file(tmp_path):
    package = Path(formats.__file__).parents[2]
    shutil.copytree(package, tmp_path / "readerloop")
    (tmp_path / "readerloop/report/formats/brief.py").write_text("def write(view, details): return view.outcome")
    (tmp_path / "run.json").write_text(render(Result(command="check", passed=False), "json"))
    command = [sys.executable, "-m", "readerloop", "report", "run.json", "--format", "Brief"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "FAILED")
