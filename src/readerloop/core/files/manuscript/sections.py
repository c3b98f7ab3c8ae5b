"""One file, cut at its headings."""

import re
from dataclasses import replace

from readerloop.core.files.manuscript.formats import markdown_of
from readerloop.core.files.manuscript.headings import UNMARKED, Heading, dividers, has_prose, headings_of
from readerloop.core.files.manuscript.labels import Label
from readerloop.core.files.manuscript.records import Kind, Section
from readerloop.core.files.unseen import without_unseen

_REASONING = re.compile(r"<(think(?:ing)?)>(?:(?!<think).)*?</\1>", re.S)
"""A model's plan for its chapters has their headings in it."""


class Document:
    def __init__(self, path: str) -> None:
        self.path, self.text = path, markdown_of(path)
        seen = without_unseen(self.text)
        self._seen = seen.split("\n")
        self._headings = headings_of(_REASONING.sub(lambda plan: "\n" * plan[0].count("\n"), seen).split("\n"))

    def opening(self) -> tuple[str, Label]:
        """The title and the label of the file as a whole."""
        named = [each for each in self._headings if each.label.kind == "chapter" and not each.label.is_bare]
        tops = [each for each in self._headings[:3] if not has_prose(self._seen[: each.start])]
        tops = [each for each in tops if each.level < UNMARKED or each.label.kind != "title"]
        first = next(iter(named or tops), None)
        return (first.title, first.label) if first else ("", Label("title"))

    def sections(self, *, numbers: bool, titles: bool) -> list[Section]:
        """None, unless the file holds several chapters."""
        cuts = dividers(self._headings, self._seen, numbers=numbers, titles=titles)
        if sum(each.label.kind not in ("part", "matter", "title") for each in cuts) < 2:
            return []
        rows = self.text.split("\n")
        found = [self._untitled(rows, 0, cuts[0].start, "title" if cuts[0].label.number == 2 else "prologue")]
        parts = 0
        for cut, end in zip(cuts, [*(each.start for each in cuts[1:]), len(rows)], strict=True):
            parts += cut.label.kind == "part"
            found.append(replace(self._under(cut, rows, end), volume=(parts, *cut.label.volume)))
        return found

    def _under(self, cut: Heading, rows: list[str], end: int) -> Section:
        if cut.label.kind == "part":
            return self._untitled(rows, cut.start, end, "interlude")
        text = "\n".join([""] * (cut.end - cut.start) + rows[cut.end : end]) + "\n"
        text = text if text.strip() else ""
        section = Section(cut.label.kind, cut.label.number, cut.title, text, self.path, cut.start + 1, cut.title)
        return replace(section, restarts=cut.label.is_episode)

    def _untitled(self, rows: list[str], start: int, end: int, kind: Kind) -> Section:
        """What stands before the first chapter of the file or of a part. It is story only if it is prose."""
        if has_prose(self._seen[start:end]):
            return Section(kind, None, "", "\n".join(rows[start:end]) + "\n", self.path, start + 1)
        unread = [row for row in self._seen[start + (kind == "interlude") : end] if not row.startswith("#")]
        return Section("matter", None, "", "\n".join(unread), self.path, start + 1)
