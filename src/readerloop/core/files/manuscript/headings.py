"""The headings of a text, and which of them start its chapters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from readerloop.core.files.manuscript.labels import Label, heading_label, plain_title

UNMARKED = 7
"""The level of a line that only looks like a heading."""

_LONGEST = 130
_NOT_STORY = re.compile(
    r"\s*(?:[#>|]|[-+] |\d+\. |(?:for|to) (?:my|all|the memory)\b"
    r"|(?:by|a novel|dedicated|contents|chapter \w+(?=[.:]))\b)"
    r"|.*(?:©|copyright|rights reserved|work of fiction|isbn)",
    re.I,
)
_NO_CHAPTER = re.compile(
    r"(?-i:by )|(?:(?:author|writer|editor|translator|revision|continuity|chapter)\W?s?\W? )?notes?:?$", re.I
)
_THE_END = re.compile(r"(?:the )?end\b(?:$| of (?:chapter|part|book))|fin$|to be continued", re.I)
_GOES_ON = re.compile(r"[a-h]\b|\.\d|\W*(?:cont(?:inued|'?d)?|part|scene)\b", re.I)


@dataclass(frozen=True)
class Heading:
    start: int
    end: int
    """Its rows are `start` up to `end`, counted from 0."""
    level: int
    written: str
    label: Label

    @property
    def title(self) -> str:
        return plain_title(self.written)


def has_prose(rows: list[str]) -> bool:
    """Whether there is more here than a title page, an epigraph or a list."""
    paragraphs = [each for each in re.split(r"\n\s*\n", "\n".join(rows)) if each.strip()]
    return any(
        len(words := each.split()) > 80
        or (len(words) > 3 and words[-1][-1] in ".!?:…\"”’'>" and not _NOT_STORY.match(each))
        for each in paragraphs
    )


def headings_of(rows: list[str]) -> list[Heading]:
    """Markdown's own, and short lines that may be headings, without those of a table of contents."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("zero").enable(["heading", "lheading", "hr"]).disable(["inline", "text_join"])
    found = {}
    for token, content in pairwise(parser.parse("\n".join(rows))):
        if token.type == "heading_open" and token.map and plain_title(content.content):
            is_prose_over_rule = token.markup in "-=" and not _is_short(content.content)
            if not is_prose_over_rule:
                start, end = token.map
                found[start] = Heading(start, end, int(token.tag[1]), content.content, heading_label(content.content))
    for index, row in enumerate(rows):
        if index not in found and 0 < len(row := row.strip()) <= _LONGEST:
            is_apart = not index or not rows[index - 1].strip() or _ends_sentence(rows[index - 1])
            if _looks_like_heading(row, label := heading_label(row), is_apart=is_apart):
                found[index] = Heading(index, index + 1, UNMARKED, row, label)
    starts = sorted(found)
    kept = [
        found[start]
        for start, end in zip(starts, [*starts[1:], len(rows)], strict=False)
        if not _THE_END.match(found[start].title) or has_prose(rows[found[start].end : end])
    ]
    return _without_contents(kept, rows)


def dividers(headings: list[Heading], rows: list[str], *, numbers: bool, titles: bool) -> list[Heading]:
    """Those at which the text is cut. `numbers` and `titles` say whether these alone may make a chapter."""
    chapters = _chapters(headings, rows, numbers=numbers, titles=titles)
    if not chapters:
        return []
    by_start = {each.start: each for each in chapters}
    level, is_numbered = max(each.level for each in chapters), chapters[0].label.number is not None
    kept: list[Heading] = []
    for heading, end in zip(headings, [*(each.start for each in headings[1:]), len(rows)], strict=True):
        kind, is_inside = heading.label.kind, chapters[0].start < heading.start < chapters[-1].start
        if heading.start in by_start:
            kept.append(by_start[heading.start])
        elif kept and kept[-1].label.kind == "chapter" and _is_subtitle(kept[-1], heading, rows):
            continue
        elif kind in ("prologue", "interlude", "epilogue") or (kind == "matter" and not is_inside):
            kept.append(heading)
        elif kind == "part" or (kind != "matter" and heading.level < level and is_inside):
            if not has_prose(rows[heading.end : end]) or (kind == "part" and heading.level < level):
                kept.append(replace(heading, label=Label("part")))
        elif is_numbered and heading.level == level != UNMARKED and _may_be_chapter(heading):
            kept += [heading] * (heading.start > chapters[0].start or has_prose(rows[heading.end : end]))
        elif not is_numbered and heading.level == level != UNMARKED and is_inside and kind != "title":
            kept.append(replace(heading, label=Label("chapter")))  # a title such as "Dedication"
    return list(_without_repeats(kept, rows))


def _chapters(headings: list[Heading], rows: list[str], *, numbers: bool, titles: bool) -> list[Heading]:
    """The surest kind of heading that the text has."""
    counted = [each for each in headings if each.label.kind == "chapter"]
    named = [each for each in counted if not each.label.is_bare]
    marked = {each.label.number for each in named if each.level < UNMARKED}
    named = [each for each in named if each.level < UNMARKED or each.label.number not in marked]
    levels, taken = {each.level for each in named} - {UNMARKED}, {each.label.number for each in named}
    mixed = [each for each in counted if numbers and each.level in levels and each.label.number not in taken]
    named = sorted({*named, *mixed}, key=lambda each: each.start)
    if len(named) > 1 or marked:
        return named
    others = _unnamed([each for each in headings if each not in named], rows, numbers=numbers, titles=titles)
    return others if not named or (others and others[0].start < named[0].start) else named


def _unnamed(headings: list[Heading], rows: list[str], *, numbers: bool, titles: bool) -> list[Heading]:
    counted = [each for each in headings if each.label.kind == "chapter"]
    for level in range(1, UNMARKED) if numbers else ():
        found = [each for each in counted if each.level == level]
        if len(found) > max(1, sum(each.level == level and each.label.kind == "title" for each in headings) - 1):
            return found
    if titles and (found := _marked_titles(headings, rows)):
        return found
    if numbers and (found := _in_sequence([each for each in counted if each.level == UNMARKED], rows)):
        return found
    if not titles:
        return []
    if len(parts := [each for each in headings if each.label.kind == "part"]) > 1:
        return [replace(each, label=Label("chapter", each.label.number)) for each in parts]
    return _unmarked_titles(headings, rows)


def _marked_titles(headings: list[Heading], rows: list[str]) -> list[Heading]:
    """At the highest level that has several with text of their own."""
    marked = [each for each in headings if each.level < UNMARKED]
    ends = dict(zip(marked, [*(each.start for each in marked[1:]), len(rows)], strict=False))
    with_text = {each for each, end in ends.items() if any(map(_ends_sentence, rows[each.end : end]))}
    for level in range(1, UNMARKED):
        found = [each for each in marked if each.level == level and _may_be_chapter(each)]
        if level == 1 and found and found[0] is marked[0] and found[0] not in with_text:
            del found[0]  # the book's own title
        has_ends = any(each.level == level and each.label.kind in ("prologue", "epilogue") for each in marked)
        if len(found) + has_ends > 1 and with_text.intersection(found):
            return [replace(each, label=Label("chapter")) for each in found]
    return []


def _unmarked_titles(headings: list[Heading], rows: list[str]) -> list[Heading]:
    """Lines in one style, each between a blank line and prose, the first of them before any prose."""
    lines = [each for each in headings if each.level == UNMARKED and _may_be_chapter(each)]
    ends = [*(each.start for each in lines[1:]), len(rows)]
    lines = [each for each, end in zip(lines, ends, strict=False) if has_prose(rows[each.end : end])]
    if not lines or (has_prose(rows[: lines[0].start]) and headings[0].label.kind != "prologue"):
        return []
    styles = [(each.written[0] in "*_", each.written.isupper()) for each in lines]
    found = [each for each, style in zip(lines, styles, strict=True) if style == styles[0]]
    return [replace(each, label=Label("chapter")) for each in found] if len(found) > 1 else []


def _in_sequence(lines: list[Heading], rows: list[str]) -> list[Heading]:
    """Bare numbers that count up with prose between them, unlike a list or a countdown."""
    found: list[Heading] = []
    for line, end in zip(lines, [*(each.start for each in lines[1:]), len(rows)], strict=False):
        number, last = line.label.number or 0, (found[-1].label.number or 0) if found else 0
        is_item = bool(line.label.rest) and not has_prose(rows[line.end : end])
        is_next = last <= number <= last + 3 or number == 1 or (line is lines[0] and not has_prose(rows[: line.start]))
        if is_next and not (is_item and (not found or number != last + 1 or not found[0].label.rest)):
            found.append(line)
    return found if len(found) > 1 else []


def _without_contents(headings: list[Heading], rows: list[str]) -> list[Heading]:
    """A table of contents is a run of chapter headings with no prose, up to where its first one comes again."""
    counted = [each for each in headings if each.label.kind == "chapter"]
    again = next((at for at, each in enumerate(counted) if at and each.label.number == counted[0].label.number), 0)
    read = 0
    while 1 < again < len(counted) and not has_prose(_between(counted[read:again], rows)):
        following = range(again + 1, len(counted))
        later = next((at for at in following if counted[at].label.number == counted[0].label.number), 0)
        if not later or has_prose(_between(counted[again - 1 : later], rows)):
            last, first = counted[again - 1].start, counted[again].start
            closing = ("epilogue", "interlude")
            return [
                each
                for each in headings
                if each.start >= first or (each.start > last and each.label.kind not in closing)
            ]
        read, again = again - 1, later
    return headings


def _between(headings: list[Heading], rows: list[str]) -> list[str]:
    return [row for one, other in pairwise(headings) for row in (*rows[one.end : other.start], "")]


def _without_repeats(headings: list[Heading], rows: list[str]) -> Iterator[Heading]:
    """A heading that is given twice, or says that its chapter goes on, starts no chapter."""
    last = None
    for each in headings:
        key = (each.label.kind, each.label.number, each.label.volume)
        if last and each.label.number is not None and key == (last.label.kind, last.label.number, last.label.volume):
            is_twice = not "".join(rows[last.end : each.start]).strip()
            if is_twice or _GOES_ON.match(each.label.rest):
                continue
        yield (last := each)


def _is_subtitle(chapter: Heading, heading: Heading, rows: list[str]) -> bool:
    is_close = heading.start - chapter.end < 4 and not "".join(rows[chapter.end : heading.start]).strip()
    return is_close and (heading.label.kind == "title" or heading.level > chapter.level)


def _may_be_chapter(heading: Heading) -> bool:
    return (heading.label.kind == "title" or heading.label.is_bare) and not _NO_CHAPTER.match(heading.title)


def _looks_like_heading(row: str, label: Label, *, is_apart: bool) -> bool:
    title = plain_title(row)
    if not title or row.startswith(("- ", "* ")) != row.endswith((" -", " *")):
        return False
    if label.kind == "chapter" and not label.is_bare:
        is_titled = re.match(r"\s?[.:–—|(-]|[a-h]?$", label.rest) or _is_title(label.rest.strip(" ,"))
        is_titled = is_titled or (is_apart and _is_short(title) and len(title.split()) < 9)
        return bool(is_titled) and (is_apart or title[0].isupper())
    if not is_apart:
        return False
    if label.is_bare:
        is_word = title[0].isalpha() and not title.split()[0].isupper()
        return not (is_word and _ends_sentence(title)) and (
            _is_short(label.rest) or _is_title(label.rest.rstrip(".?!"))
        )
    if label.kind == "title":
        return title[0].isalnum() and _is_title(title)
    return _is_title(title.rstrip(".:")) or (":" in title and _is_short(title)) or " " not in title


def _is_title(text: str) -> bool:
    words = text.split()
    return 0 < len(words) <= 10 and _is_short(text) and not any(len(word) > 4 and word.islower() for word in words)


def _is_short(text: str) -> bool:
    return (
        len(text) <= _LONGEST and "\n" not in text and not _ends_sentence(text) and not text.endswith((",", ":", "—"))
    )


def _ends_sentence(row: str) -> bool:
    return row.rstrip(" *_").endswith((".", "!", "?", "…", '"', "”", "’", "'"))
