"""The ways in: one plan from Python, and many from files."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from readerloop.checks.plan.gate import Gate
from readerloop.core.errors import InputError
from readerloop.core.files import Document, Unreadable, parse_documents, read_document, read_documents
from readerloop.core.results import Result
from readerloop.story import Story, load_story

_IN_MEMORY = "plan"


def check_plan(
    plan: Mapping[str, Any] | os.PathLike[str] | str,
    story: Story | Mapping[str, Any] | os.PathLike[str] | str,
    *,
    literal: bool = False,
    min_score: float | None = None,
    fail_on_warning: bool = False,
) -> Result:
    """Hold a plan against the brief in `story`. A plan or story that cannot be read raises `InputError`.

    `plan` is a mapping, a path, or a model's reply: a string with a brace or a line break that names no file. To check
    many plans, pass the same `Story` each time, and its brief is compiled only once.

    >>> result = check_plan({"arcs": [{"progression": "She has no compass"}]}, {"canon": ["Mara owns a compass"]})
    >>> result.passed, result.figure("canon_respect").value, result.findings[0].evidence["match"]
    (False, 0.0, 'no compass')
    """
    if not isinstance(story, Story):
        story = load_story(story) if isinstance(story, str | os.PathLike) else Story.from_dict(story)
    return Gate(story, literal, min_score, fail_on_warning).check_one(_document(plan))


def _document(plan: object) -> Document:
    if isinstance(plan, str) and ("{" in plan or "\n" in plan) and not os.path.exists(plan):  # noqa: PTH110 (Path raises on long text)
        return _reply(plan)
    if isinstance(plan, str | os.PathLike):
        return read_document(plan)
    return Document(plan, name=_IN_MEMORY)


def _reply(text: str) -> Document:
    first, *others = parse_documents(text.lstrip("\ufeff").replace("\r\n", "\n"), _IN_MEMORY)
    if isinstance(first, Unreadable):
        raise first.error
    if others:
        raise InputError(f"the text holds {len(others) + 1} documents", mend="Check one plan at a time")
    first.path = None
    return first


def plans_in(sources: Iterable[str], story: Story) -> Iterator[Document | Unreadable]:
    """The documents in files, folders and standard input (`-`), less the story where a folder holds it."""
    for source in sources:
        documents = read_documents([source])
        if story.path is not None and os.path.isdir(source):  # noqa: PTH112 (Path("") would be a folder)
            story_file = os.path.realpath(story.path)
            documents = (document for document in documents if os.path.realpath(document.name) != story_file)
        for document in documents:
            if isinstance(document, Document) and _is_list_of_plans(document.data):
                yield from (_Item(document, index) for index in range(len(document.data)))
            else:
                yield document


def _is_list_of_plans(data: object) -> bool:
    """A list of arcs or of scenes is not one."""
    return isinstance(data, list) and any(isinstance(item, dict) and "arcs" in item for item in data)


class _Item(Document):
    """One plan in a document that lists several."""

    def __init__(self, whole: Document, index: int) -> None:
        super().__init__(whole.data[index], whole.path, f"{whole.name}[{index}]")
        self._whole = whole
        self._index = index

    def line_of(self, *keys: str | int) -> int | None:
        return self._whole.line_of(self._index, *keys)
