"""The chapter files that `write` keeps, put in order by the numbers in their names."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from readerloop.core.english import NUMERAL, value_of
from readerloop.core.errors import InputError
from readerloop.core.files.decoding import read_text

SUFFIXES = (".md", ".markdown", ".txt")

_LABELLED = re.compile(rf"(?<![a-z])(?:chapter|chap|ch|episode|ep)(?:[\W_]*(\d+)|[\W_]+({NUMERAL})(?![a-z]))", re.I)
_BARE = re.compile(rf"(\d+)|^({NUMERAL})$", re.I)


@dataclass(frozen=True)
class ChapterFile:
    number: int
    path: str

    def read(self) -> str:
        return read_text(self.path)


def find_chapters(sources: Iterable[str | os.PathLike[str]]) -> tuple[list[ChapterFile], list[str]]:
    """The chapters in these files and folders, in order, and a warning for each gap and each file left out.

    Where no name has a number, the files count from 1 in the order given. Two files for one number are an error.
    """
    paths = list({os.path.realpath(path): path for source in sources for path in _files(os.fspath(source))}.values())
    warnings = []
    numbers = [number_in(path) for path in paths]
    if all(number is None for number in numbers):
        numbers = list(range(1, len(paths) + 1))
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


def entries_of(folder: str) -> list[os.DirEntry[str]]:
    """What a folder holds, by name. Hidden files, editors' lock files and READMEs are left out."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name.casefold())
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", path=folder, mend="Check the path") from None
    return [entry for entry in entries if not entry.name.lower().startswith((".", "~$", "readme."))]


def _files(source: str) -> list[str]:
    if Path(source).is_file():
        return [source]
    return [each.path for each in entries_of(source) if each.name.lower().endswith(SUFFIXES) and not each.is_dir()]
