"""Assertions for your own test suite. Each fails with the report, and otherwise returns the result."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from readerloop.checks.plan import check_plan
from readerloop.core.results import Result
from readerloop.report.formats import text
from readerloop.report.terminal import Terminal
from readerloop.report.views import view_of
from readerloop.story import Story
from readerloop.verbs import run_audit

__all__ = ["assert_audit", "assert_history", "assert_plan"]

_MethodSource = Callable[[Story], object] | str
_StorySource = Story | Mapping[str, Any] | os.PathLike[str] | str


def assert_audit(method: _MethodSource, story: _StorySource | None = None, **options: Any) -> Result:
    """Fail unless the method passes `readerloop audit`. The arguments are those of `run_audit`."""
    __tracebackhide__ = True
    return _passed(run_audit(method, story, **options))


def assert_history(
    method: _MethodSource, steps: Sequence[Mapping[str, Any]], story: _StorySource | None = None, **options: Any
) -> Result:
    """Fail if an answer in these steps depends on more than the live events. An audit's finding holds such a test."""
    __tracebackhide__ = True
    return _passed(run_audit(method, story, steps=steps, **options))


def assert_plan(
    plan: Mapping[str, Any] | os.PathLike[str] | str,
    story: _StorySource,
    *,
    literal: bool = False,
    min_score: float | None = None,
    fail_on_warning: bool = False,
) -> Result:
    """Fail unless the plan passes `readerloop check`. The arguments are those of `check_plan`."""
    __tracebackhide__ = True
    return _passed(check_plan(plan, story, literal=literal, min_score=min_score, fail_on_warning=fail_on_warning))


def _passed(result: Result) -> Result:
    __tracebackhide__ = True
    if not result.passed:
        rules = dict.fromkeys(finding.rule for finding in result.findings if finding.severity == "error")
        report = text.write(view_of(result), False, Terminal(100))
        raise AssertionError(f"{result.command} failed: {', '.join(rules)}\n\n{report}")
    return result
