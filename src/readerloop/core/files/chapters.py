"""Chapter files in text or Markdown, put in order by the numbers in their names."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from readerloop.core.english import NUMERAL, value_of
from readerloop.core.errors import InputError
from readerloop.core.files.decoding import read_text

SUFFIXES = (".md", ".markdown", ".txt")
_UNREADABLE = (".doc", ".docx", ".odt", ".rtf", ".pdf", ".epub", ".html")

_LABELLED = re.compile(rf"(?<![a-z])(?:chapter|chap|ch|episode|ep)(?:[\W_]*(\d+)|[\W_]+({NUMERAL})(?![a-z]))", re.I)
_BARE = re.compile(rf"(\d+)|^({NUMERAL})$", re.I)
_HEADING = re.compile(rf"^[#*_ ]*(?:chapter|episode) +(\d{{1,6}}|{NUMERAL})[*_ ]*(?:[.:–—-].{{0,100}})?$", re.I | re.M)


@dataclass(frozen=True)
class ChapterFile:
    number: int
    path: str

    def read(self) -> str:
        return read_text(self.path)


def find_chapters(
    sources: Iterable[str | os.PathLike[str]], *, book: bool = False
) -> tuple[list[ChapterFile], list[str]]:
    """The chapters in these files and folders, in order, and a warning for each gap and each file left out.

    Where no name has a number, the files count from 1 in the order given. Two files for one number are an error.
    A `book` is read at any depth, with its prologue as chapter 0 and its epilogue last.
    """
    listed = {os.path.realpath(path): path for source in sources for path in _files(os.fspath(source), deep=book)}
    others = [path for path in listed.values() if path.lower().endswith(_UNREADABLE)]
    paths = [path for path in listed.values() if path not in others]
    warnings = [f"{path} is left out, since it is not text or Markdown" for path in others]
    numbers = [number_in(path) for path in paths]
    if all(number is None for number in numbers):
        numbers = list(range(1, len(paths) + 1))
    if book:
        ends = {"prologue": 0, "epilogue": 1 + max(filter(None, numbers), default=0)}
        numbers = [ends.get(Path(path).stem.lower(), number) for path, number in zip(paths, numbers, strict=True)]
    found: dict[int, str] = {}
    for number, path in zip(numbers, paths, strict=True):
        if number is None:
            warnings.append(f"{path} is left out, since its name has no chapter number")
        elif found.setdefault(number, path) != path:
            cause = f"this file and {found[number]} are both chapter {number}"
            raise InputError(cause, path=path, mend="Rename or remove one")
    chapters = [ChapterFile(*entry) for entry in sorted(found.items())]
    return chapters, warnings + gaps(found)


def number_in(path: str) -> int | None:
    """The number after a word such as `chapter` in the file's name, or else the first number there.

    >>> number_in("book2/part1-chapter010.md"), number_in("03 The 7 keys.txt"), number_in("notes.md")
    (10, 3, None)
    >>> number_in("Chapter Twenty-One.md"), number_in("ch_IX.txt"), number_in("chapter mild.md")
    (21, 9, None)
    """
    match = _LABELLED.search(Path(path).stem) or _BARE.search(Path(path).stem)
    return value_of(match[1] or match[2]) if match else None


def manuscript_parts(text: str) -> list[tuple[int, int, str]]:
    r"""The number, first line and text of each chapter, if the text has several under rising headings.

    >>> manuscript_parts("# Chapter 1\nRain.\n# Chapter Two: Sun\nSun.")
    [(1, 1, '\nRain.\n'), (2, 3, '\nSun.')]
    """
    headings = list(_HEADING.finditer(text))
    numbers = [value_of(heading[1]) for heading in headings]
    while len(numbers) > 1 and numbers[0] in numbers[1:]:  # a table of contents
        del headings[0], numbers[0]
    if len(numbers) < 2 or numbers != sorted(set(numbers)):
        return []
    parts, line, counted = [], 1, 0
    for number, heading, end in zip(numbers, headings, [*(each.start() for each in headings[1:]), None], strict=True):
        line, counted = line + text.count("\n", counted, heading.start()), heading.start()
        parts.append((number, line, text[heading.end() : end]))
    return parts


def gaps(numbers: Iterable[int]) -> list[str]:
    """What is missing between chapter 1 and the last of these.

    >>> gaps([2, 5, 9])
    ['chapter 1 is missing', 'chapters 3 and 4 are missing', 'chapters 6 to 8 are missing']
    """
    warnings, first = [], 1
    for number in sorted(numbers):
        if number == first + 1:
            warnings.append(f"chapter {first} is missing")
        elif number > first:
            warnings.append(f"chapters {first} {'and' if number == first + 2 else 'to'} {number - 1} are missing")
        first = number + 1
    return warnings


def _files(source: str, *, deep: bool) -> list[str]:
    """A file itself, or a folder's own chapters. Hidden files, editors' lock files and READMEs are left out."""
    try:
        entries = sorted(os.scandir(source), key=lambda entry: entry.name.casefold())
    except NotADirectoryError:
        return [source]
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", path=source, mend="Check the path") from None
    paths = []
    for entry in entries:
        if entry.name.lower().startswith((".", "~$", "readme.")):
            continue
        if deep and entry.is_dir(follow_symlinks=False):
            paths += _files(entry.path, deep=True)
        elif entry.name.lower().endswith(SUFFIXES + _UNREADABLE * deep) and not entry.is_dir():
            paths.append(entry.path)
    return paths
