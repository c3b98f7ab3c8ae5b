"""A book as its author keeps it, in any files and folders, read as numbered chapters."""

import os
from collections.abc import Iterable

from readerloop.core.errors import InputError
from readerloop.core.files.manuscript.numbering import numbered
from readerloop.core.files.manuscript.order import sections_in_order
from readerloop.core.files.manuscript.records import Manuscript, ManuscriptChapter

__all__ = ["Manuscript", "ManuscriptChapter", "read_manuscript"]


def read_manuscript(sources: Iterable[str | os.PathLike[str]]) -> Manuscript:
    """The chapters in these files and folders, in order. An order that is ambiguous is an `InputError`."""
    paths = [os.fspath(source) for source in sources]
    sections, warnings = sections_in_order(paths)
    manuscript = numbered(sections, warnings)
    if not manuscript.chapters:
        mend = "Name text, Markdown, docx, EPUB or HTML files, or their folder"
        raise InputError("it holds no chapter", path=", ".join(paths), mend=mend)
    return manuscript
