"""Measure serial fiction that adapts to its reader.

The names below are the whole public Python interface. They load on first use, so that a command pays only for the
libraries it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from readerloop import metrics
    from readerloop.engine import Engine
    from readerloop.llm import Chat
    from readerloop.plancheck import check_plan
    from readerloop.records.errors import ConflictError, InputError, ServerError
    from readerloop.records.feedback import Feedback
    from readerloop.records.replies import Behavior, ChapterPlan, Credit, ReaderState, StateDiff
    from readerloop.records.results import Result
    from readerloop.story import Story, load_story

__all__ = [
    "Behavior",
    "ChapterPlan",
    "Chat",
    "ConflictError",
    "Credit",
    "Engine",
    "Feedback",
    "InputError",
    "ReaderState",
    "Result",
    "ServerError",
    "StateDiff",
    "Story",
    "check_plan",
    "load_story",
    "metrics",
]

_HOMES = {
    "Behavior": "records.replies",
    "ChapterPlan": "records.replies",
    "Chat": "llm",
    "ConflictError": "records.errors",
    "Credit": "records.replies",
    "Engine": "engine",
    "Feedback": "records.feedback",
    "InputError": "records.errors",
    "ReaderState": "records.replies",
    "Result": "records.results",
    "ServerError": "records.errors",
    "StateDiff": "records.replies",
    "Story": "story",
    "check_plan": "plancheck",
    "load_story": "story",
}


def __getattr__(name: str) -> Any:
    if name == "metrics":
        return import_module("readerloop.metrics")
    if name in _HOMES:
        return getattr(import_module(f"readerloop.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'readerloop' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
