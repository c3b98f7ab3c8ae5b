"""Measure serial fiction that adapts to its reader.

The names below are the whole public Python interface. They load on first use, so that a command pays only for the
libraries it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from readerloop import metrics
    from readerloop.checks.limits import check_limits
    from readerloop.checks.plan import check_plan
    from readerloop.core.chat import Chat
    from readerloop.core.errors import ConflictError, InputError, ServerError
    from readerloop.core.records import Behavior, ChapterPlan, Credit, Feedback, ReaderState, Receipt, StateDiff, Wish
    from readerloop.core.results import Result
    from readerloop.engine import Engine
    from readerloop.engine.writing.serial import Chapter
    from readerloop.story import Story, load_story
    from readerloop.verbs import check_chapters, run_audit, run_bench, score_log

__all__ = [
    "Behavior",
    "Chapter",
    "ChapterPlan",
    "Chat",
    "ConflictError",
    "Credit",
    "Engine",
    "Feedback",
    "InputError",
    "ReaderState",
    "Receipt",
    "Result",
    "ServerError",
    "StateDiff",
    "Story",
    "Wish",
    "check_chapters",
    "check_limits",
    "check_plan",
    "load_story",
    "metrics",
    "run_audit",
    "run_bench",
    "score_log",
]

_HOMES = {
    "Behavior": "core.records",
    "Chapter": "engine.writing.serial",
    "ChapterPlan": "core.records",
    "Chat": "core.chat",
    "ConflictError": "core.errors",
    "Credit": "core.records",
    "Engine": "engine",
    "Feedback": "core.records",
    "InputError": "core.errors",
    "ReaderState": "core.records",
    "Receipt": "core.records",
    "Result": "core.results",
    "ServerError": "core.errors",
    "StateDiff": "core.records",
    "Story": "story",
    "Wish": "core.records",
    "check_chapters": "verbs",
    "check_limits": "checks.limits",
    "check_plan": "checks.plan",
    "load_story": "story",
    "run_audit": "verbs",
    "run_bench": "verbs",
    "score_log": "verbs",
}


def __getattr__(name: str) -> Any:
    if name == "metrics":
        return import_module("readerloop.metrics")
    if name in _HOMES:
        return getattr(import_module(f"readerloop.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'readerloop' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
