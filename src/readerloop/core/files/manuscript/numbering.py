"""From sections in order to chapters, each with a number of its own."""

from collections.abc import Iterator
from dataclasses import replace

from readerloop.core.errors import InputError
from readerloop.core.files.chapters import gaps
from readerloop.core.files.manuscript.records import Manuscript, ManuscriptChapter, Remark, Section


def numbered(sections: list[Section], warnings: list[Remark]) -> Manuscript:
    """The author's numbers stand, so what has none and lies between two chapters is read with the first."""
    notes = [_unread(each) for each in sections if each.kind == "matter" and each.text.strip()]
    story = [each for each in sections if each.kind != "matter"]
    groups: dict[int, list[Section]] = {}
    for number, section in _numbers(story, notes):
        groups.setdefault(number, []).append(section)
        if len(groups[number]) > 1 and section.kind != "scene":
            message = f"{_name(section)} has no number of its own, so it is read as the end of chapter {number}."
            notes.append(Remark("chapter-joined", message, section.path, section.line))
    missing = [Remark("chapters-missing", f"{gap.capitalize()}.") for gap in gaps(groups)]
    return Manuscript([_joined(number, group) for number, group in groups.items()], warnings + missing, notes)


def _numbers(sections: list[Section], notes: list[Remark]) -> Iterator[tuple[int, Section]]:
    following: list[Section | None] = [None]
    for section in reversed(sections[1:]):
        following.append(section if section.kind == "chapter" else following[-1])
    number, offset = 0, 0
    last = None
    for section, coming in zip(sections, reversed(following), strict=False):
        if section.number is not None:
            if last and _restarts(last, section):
                offset = number + (section.number == 0)
                message = f"The numbers start again here, so this is read as chapter {offset + section.number}."
                notes.append(Remark("chapters-renumbered", message, section.path, section.line))
            elif last and offset + section.number <= number:
                raise _out_of_order(last, section)
            number = offset + section.number
        elif section.kind == "chapter":
            number += 1
        elif section.kind != "scene" and coming is None:
            number += section.kind != "prologue" or last is not None
        elif section.kind == "title" and coming and offset + (coming.number or 0) > number + 1:
            number += 1
        last = section if section.kind == "chapter" else last
        yield number, section


def _restarts(last: Section, section: Section) -> bool:
    if section.volume == last.volume:
        return False
    return (section.number or 0) <= 1 or (section.restarts and (section.number or 0) <= (last.number or 0))


def _out_of_order(last: Section, section: Section) -> InputError:
    other = f"line {last.line}" if last.path == section.path else last.path
    cause = f"chapter {section.number} comes after chapter {last.number} ({other})"
    if last.number in (section.number, None):
        cause = f"this and {other} are both chapter {section.number}"
    mend = "Renumber or remove one, or put them in parts such as Part 1 and Part 2"
    return InputError(f"the order is ambiguous: {cause}", path=section.path, line=section.line, mend=mend)


def _joined(number: int, sections: list[Section]) -> ManuscriptChapter:
    first = sections[0]
    chapter = ManuscriptChapter(number, first.title, first.text, first.path, first.line, first.heading)
    texts, joins, line = [first.text], [], first.line
    for section in sections[1:]:
        gap = "\n\n" if section.heading or not (texts[-1] and section.text) else "\n\n* * *\n\n"
        line += texts[-1].count("\n") + gap.count("\n")
        texts += [gap, f"# {section.heading}{section.text}" if section.heading else section.text]
        joins.append((line, section.path, section.line))
    return replace(chapter, text="".join(texts), joins=tuple(joins))


def _unread(section: Section) -> Remark:
    message = f"{_name(section)} is front or back matter, so its {len(section.text.split())} words are not checked."
    return Remark("matter-left-out", message, section.path, section.line)


def _name(section: Section) -> str:
    return f'"{section.title}"' if section.title else "The text here"
