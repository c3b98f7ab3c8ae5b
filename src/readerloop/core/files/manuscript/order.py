"""The files of a manuscript, put in order by their folders, names and headings."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

from readerloop.core.errors import InputError
from readerloop.core.files.chapters import entries_of
from readerloop.core.files.decoding import MAX_BYTES
from readerloop.core.files.manuscript.formats import READABLE, UNREADABLE
from readerloop.core.files.manuscript.labels import Label, name_label
from readerloop.core.files.manuscript.records import Kind, Remark, Section
from readerloop.core.files.manuscript.sections import Document

_MOST_FILES = 20_000
_ENDS = ("prologue", "interlude", "epilogue", "matter")
_LAST = 10**10


@dataclass
class _File:
    document: Document
    is_named: bool
    """Whether it was given by itself, so that its place in the list may mean something."""
    name: Label
    title: str
    heading: Label
    kind: Kind = "chapter"
    volume: tuple[int, ...] = ()
    number: int | None = None
    scene: tuple[int, ...] | None = None
    sections: list[Section] = field(default_factory=list)

    @property
    def path(self) -> str:
        return self.document.path

    @property
    def is_placed(self) -> bool:
        return self.number is not None or self.kind != "chapter" or self.name.kind == "part"


def sections_in_order(sources: list[str]) -> tuple[list[Section], list[Remark]]:
    """With a warning for each file that is left out, or whose name and heading disagree."""
    listed = list({os.path.realpath(path): path for source in sources for path in _paths(source, set())}.values())
    others = [path for path in listed if path.lower().endswith(UNREADABLE)]
    warnings = [_left_out(path, "its format cannot be read. Save it as docx or text") for path in others]
    files = list(_read([path for path in listed if not path.lower().endswith(UNREADABLE)], set(sources)))
    if not files:
        return [], warnings
    _cut(files)
    folders = [Path(os.path.normpath(Path(file.path).absolute())).parent for file in files]
    common = Path(os.path.commonpath(folders))
    root = common.parent if re.match(r"(?i)ch(apter)?[\W_]*\d", common.name) else common
    for file, folder in zip(files, folders, strict=True):
        _place(file, folder.relative_to(root).parts)
    if len(files) == 1 and files[0].kind in ("interlude", "matter"):
        files[0].kind = "chapter"
    warnings += _heed_headings(files)
    files, strays = _without_strays(files)
    warnings += [_left_out(file.path, "its name has no chapter number. Rename it") for file in strays]
    return list(_sections(_sorted(files))), warnings


def _paths(source: str, seen: set[str]) -> Iterator[str]:
    if not os.path.isdir(source):  # noqa: PTH112 (pathlib takes "" for this folder)
        yield source
        return
    seen.add(os.path.realpath(source))
    for entry in sorted(entries_of(source), key=lambda entry: re.sub(r"\d+", lambda n: n[0].zfill(12), entry.name)):
        if entry.is_dir() and os.path.realpath(entry.path) not in seen:
            yield from _paths(entry.path, seen)
        elif entry.name.lower().endswith(READABLE + UNREADABLE) and not entry.is_dir():
            yield entry.path


def _read(paths: list[str], named: set[str]) -> Iterator[_File]:
    size = 0
    for path in paths:
        if len(paths) > _MOST_FILES or (size := size + len((document := Document(path)).text)) > MAX_BYTES:
            cause = f"the manuscript is too large: over {_MOST_FILES:,} files or {MAX_BYTES >> 20} MB of text"
            raise InputError(cause, path=path, mend="Check one volume at a time")
        yield _File(document, path in named, name_label(Path(path).stem), *document.opening())


def _cut(files: list[_File]) -> None:
    """Where a file's name makes it one chapter, bare numbers and titles in it are those of scenes."""
    for file in files:
        name, path = file.name, Path(file.path)
        is_book = len(files) == 1 and name.is_bare and not re.match(r"\d{1,3}(?!\d)", path.name)
        is_scene = len(files) > 1 and re.match(r"(?i)\d|ch(apter)?[\W_\d]", path.parent.name)
        titles = name.kind == "part" or is_book or (name.kind == "title" and not is_scene)
        is_range = name.scene is not None and name.scene > (name.number or 0)
        sections = file.document.sections(numbers=titles or is_range, titles=titles)
        is_several = sum(bool(each.text and each.title) for each in sections) > 1
        if titles or name.is_bare or (is_several and name.number in (None, _first_number(sections))):
            file.sections = sections  # else they only recall earlier chapters, or name the next
    whole = [file for file in files if not file.sections and file.name.is_bare]
    cuts = [file.document.sections(numbers=True, titles=False) for file in whole]
    if any((_first_number(sections) or 0) > 1 for sections in cuts):  # the numbers run on from file to file
        for file, sections in zip(whole, cuts, strict=True):
            file.sections = sections


def _first_number(sections: list[Section]) -> int | None:
    return next((each.number for each in sections if each.number is not None), None)


def _place(file: _File, folders: tuple[str, ...]) -> None:
    """A numbered folder is a volume if it says so or holds chapters, and else a chapter that holds scenes."""
    name = file.name
    is_chapter = bool(file.sections) or (name.kind == "chapter" and not name.is_bare)
    is_headed = file.heading.kind == "chapter" and not file.heading.is_bare and name.kind != "scene"
    labels = [name_label(folder) for folder in folders]
    for depth, folder in enumerate(labels):
        below = [*labels[depth + 1 :], name]
        holds_chapters = is_chapter or (folder.is_bare and (is_headed or len(below) > 1))
        if folder.kind in _ENDS or (folder.kind == "chapter" and not holds_chapters):
            file.kind, file.number, file.volume = folder.kind, folder.number, file.volume + folder.volume
            file.scene = tuple(each.number for each in below if each.number is not None) or None
            file.name = folder
            return
        if folder.kind == "part" or folder.is_bare:
            file.volume += folder.volume or (folder.number or 0,)
    file.volume += name.volume
    if file.sections:
        file.volume += (name.number or 0,) if name.is_bare else ()
        file.number = _first_number(file.sections)
        return
    file.kind = name.kind if name.kind in _ENDS else "chapter"
    file.number = None if name.kind == "part" else name.number
    is_pair = re.match(r"\d+(?!\.5\b)[-_. ]\d", Path(file.path).name)  # 1-02 may be a scene, or a chapter of part 1
    file.scene = None if name.scene is None or (name.is_bare and is_pair) else (name.scene,)
    if name.kind == "title" or (name.is_bare and file.heading.kind in _ENDS[:3]):
        file.kind = file.heading.kind if file.heading.kind in _ENDS[:3] else "chapter"


def _heed_headings(files: list[_File]) -> Iterator[Remark]:
    """A heading numbers a file whose name does not, or only sorts it."""
    whole = [file for file in files if not file.sections and file.kind == "chapter"]
    headed = [file for file in whole if file.heading.kind == "chapter" and file.scene is None]
    counts = Counter((file.volume, file.heading.volume, file.heading.number) for file in headed)
    are_distinct, are_parts = len(counts) == len(headed), all(file.name.kind == "part" for file in files)
    for file in headed:
        if file.number is None or (file.name.is_bare and are_distinct and not file.heading.is_bare):
            file.number, file.volume = file.heading.number, file.volume + file.heading.volume
        elif file.number != file.heading.number and not (file.heading.is_bare or file.volume):
            message = f'{file.path} is read as chapter {file.number}, but is headed "{file.title}". Mend one of them.'
            yield Remark("chapter-misnumbered", message, file.path)
    if are_parts and len(whole) == len(files) and not headed and all(len(file.volume) == 1 for file in files):
        for file in files:  # a serial, whose parts are its chapters
            file.number, file.volume = file.name.number, ()
    if all(file.name.is_bare and file.number == file.name.number for file in files if file.kind == "chapter"):
        for file in files:  # one count for all the files
            file.kind = "chapter" if file.kind in _ENDS[:2] and file.number is not None else file.kind


def _without_strays(files: list[_File]) -> tuple[list[_File], list[_File]]:
    """Beside numbered chapters, a file with no number of its own is notes, an outline or a copy."""
    chapters = [file for file in files if file.kind == "chapter"]
    if not any(file.is_placed for file in chapters):
        if len(chapters) > 1 and (loose := [file for file in chapters if not file.is_named]):
            cause = "the order is ambiguous: neither the names of these files nor their headings have numbers"
            raise InputError(cause, path=loose[0].path, mend="Number them, or name the files one by one in order")
        return files, []
    taken = {(file.volume, file.number) for file in chapters if file.name.kind != "title"}
    is_stray = [
        not file.is_placed or (file.name.kind == "title" and file.sections and (file.volume, file.number) in taken)
        for file in files
    ]
    pairs = list(zip(files, is_stray, strict=True))
    return [file for file, stray in pairs if not stray], [file for file, stray in pairs if stray]


def _sorted(files: list[_File]) -> list[_File]:
    keys: list[tuple[tuple[int, ...], int, int, tuple[int, ...]]] = []
    inside = [file for file in files if file.kind == "chapter" and file.volume]
    last = max((file.volume for file in inside), default=())
    highest = max((file.number or 0 for file in inside), default=0)
    for index, file in enumerate(files):
        volume, scene = file.volume, file.scene or ()
        if file.kind == "interlude":
            if not file.is_named and file.number is None:
                cause = "the order is ambiguous: nothing says which chapter this interlude follows"
                raise InputError(
                    cause, path=file.path, mend="Name it like ch3.5, or name the files one by one in order"
                )
            keys.append((*(keys[-1][:2] if keys else (volume, -1)), index + 1, scene))
        elif file.kind == "epilogue":
            keys.append((volume or (_LAST,), _LAST, 0, scene))
        elif file.kind == "chapter":
            number = (file.number or 0) if file.is_placed else index
            keys.append((volume or (last if number > highest else ()), number, 0, scene))
        else:
            keys.append((volume, -1, 0, scene))
    return [files[index] for index in sorted(range(len(files)), key=keys.__getitem__)]


def _sections(files: list[_File]) -> Iterator[Section]:
    for before, file in pairwise([files[0], *files]):
        if file.sections:
            yield from (replace(each, volume=(*file.volume, -1, *each.volume)) for each in file.sections)
            continue
        kind = file.kind
        if before is not file and (before.kind, before.volume, before.number) == (kind, file.volume, file.number):
            if file.scene and file.scene != before.scene and (before.scene or ".5" in Path(file.path).name):
                kind = "scene"
            elif file.scene or before.scene:
                cause = f"the order is ambiguous: nothing says whether this file comes before or after {before.path}"
                raise InputError(cause, path=file.path, mend="Give each scene a number of its own")
        text = file.document.text if file.document.text.strip() else ""
        number = file.number if kind == "chapter" else None
        volume = (*file.volume, -1, 0)
        yield Section(kind, number, file.title, text, file.path, volume=volume, restarts=file.name.is_episode)


def _left_out(path: str, cause: str) -> Remark:
    return Remark("file-left-out", f"{path} is left out, since {cause}.", path)
