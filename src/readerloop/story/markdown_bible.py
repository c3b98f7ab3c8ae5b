"""A story bible in Markdown: characters under headings, in lists or in tables, and the facts of their world."""

import re

from readerloop.story import labels
from readerloop.story.bible import Bible, Unread
from readerloop.story.deaths import chapter_named, is_death
from readerloop.story.labels import fields_in, is_name, label_of, tells_of_a_person
from readerloop.story.markdown import Line, Section, sections_in
from readerloop.story.vocabulary import term

_KINDS = {
    "cast": r"characters?|cast|people|personae|protagonists?|antagonists?|villains?|npcs?|who's who|crew|supporting",
    "plot": r"plot|outline|synopsis|chapters?|acts?|arcs?|beats|scenes?|"
    r"ending|ideas|to ?do|style|tone|questions|premise",
    "themes": r"themes?",
    "world": r"world\w*|settings?|places|locations?|lore|canon|facts|rules|"
    r"timeline|magic|factions|objects|items|glossary",
}
_NO_NAME = r"(?i)\b(?:bible|notes|family|household|minor|major|main|others?|secondary|dead|living|deceased|sheets?)\b"
_AFTER_NAME = re.compile(r" ?[(†✝]|: | [-–—|] |[–—]|, |:$")
_NICKNAME = re.compile(r' ["“]([^"“”]+)["”]')
_DEAD_GROUP = re.compile(r"(?:the )?(?:dead|deceased)(?: characters)?")


def read_markdown_bible(text: str, path: str) -> Bible:
    reader = _Reader(path)
    sections = sections_in(text)
    for section, following in zip(sections, [*sections[1:], None], strict=True):
        reader.read(section, following if following and following.level > section.level else None)
    return reader.bible


def _kind_of(title: str) -> str | None:
    return next((kind for kind, words in _KINDS.items() if re.search(rf"\b(?:{words})\b", term(title))), None)


def _split_name(title: str) -> tuple[str, str, str] | None:
    """The name that a heading or an item starts with, a nickname in quotes, and the rest."""
    title = re.sub(r"^(?:\d+[.)] ?|[^\w\"“]+)", "", title)
    role, _, after = title.partition(": ")
    if after and len(role) < 30 and (_kind_of(role) == "cast" or label_of(role) in labels.NAMES):
        title = after
    end = _AFTER_NAME.search(title)
    name, rest = (title[: end.start()], title[end.start() :]) if end else (title, "")
    nickname = _NICKNAME.search(name)
    name = _NICKNAME.sub("", name).strip()
    if not is_name(name) or label_of(name) in labels.KNOWN or _kind_of(name) or re.search(_NO_NAME, name):
        return None
    return name.title() if name.isupper() and len(name) > 3 else name, nickname[1] if nickname else "", rest


def _labels_in(section: Section) -> set[str]:
    """Those of the section itself, and not of people who are listed in it."""
    found = set()
    for line in section.lines:
        if line.cells:
            found |= {label_of(line.cells[0][1])}
        elif not found & labels.KNOWN and (line.is_bold or line.depth) and _is_listed(line):
            break
        else:
            found |= {label_of(key) for key, _ in fields_in(line.text)}
    return found


def _is_listed(line: Line) -> bool:
    """Whether the line starts with a name that is set off: by bold type, or as a full name or alone in a list."""
    split = _split_name(line.text)
    return bool(split and (" " in split[0] or not split[2].startswith(":")) and not split[0].endswith("."))


class _Reader:
    def __init__(self, path: str) -> None:
        self.bible = Bible(path)
        self._above: list[tuple[Section, str | None]] = []  # each open section, and whom it is about
        self._who: str | None = None
        self._listed: Line | None = None  # the line that named them, if no heading did
        self._label: tuple[str, Line | None] | None = None  # a label whose values follow, and its line
        self._kind: str | None = None

    def read(self, section: Section, child: Section | None) -> None:
        while self._above and self._above[-1][0].level >= section.level:
            self._above.pop()
        owner = next((who for _, who in reversed(self._above) if who), None)
        self._kind = next(filter(None, (_kind_of(each.title) for each, _ in reversed(self._above))), None)
        self._who, self._listed, self._label = None, None, None
        if self._is_character(section, child, owner):
            self._start(section.title, section.number)
        elif owner:
            is_facts = label_of(section.title) in labels.KNOWN or _kind_of(section.title) == "plot"
            self._who, self._label = owner, (section.title if is_facts else "notes", None)
        else:
            self._kind = _kind_of(section.title) or self._kind
        self._above.append((section, self._who))
        for line in section.lines:
            if line.cells:
                self._row(line)
            elif self._starts_character(line):
                self._listed, self._label = line, None
                self._start(line.text, line.number)
            else:
                self._line(line)

    def _is_character(self, section: Section, child: Section | None, owner: str | None) -> bool:
        split = _split_name(section.title)
        if not split or self._kind == "plot":
            return False
        found = _labels_in(section)
        if found & labels.PERSONAL or (child and label_of(child.title) in labels.PROSE - {"notes", "overview"}):
            return not (found & labels.NAMES and split[0] not in " ".join(each.text for each in section.lines).title())
        first = section.lines[0] if section.lines else None
        is_list = first and (len(first.cells) > 2 or ((first.is_bold or first.depth) and _is_listed(first)))
        if owner or is_list or (child and _split_name(child.title)) or (section.level == 1 and child):
            return False
        text = " ".join([section.title, *(line.text for line in section.lines)])
        is_person = (tells_of_a_person(text) or "status" in found) and not split[0].startswith("The ")
        return self._kind == "cast" or (self._kind is None and section.level > 1 and is_person)

    def _starts_character(self, line: Line) -> bool:
        is_headed = self._who and not self._listed
        if label_of(line.text.partition(":")[0]) in ("name", "character") and not is_headed:
            return bool(_split_name(line.text))
        split = _split_name(line.text)
        if is_headed or not split or self._kind not in ("cast", None) or not (line.is_bold or line.depth):
            return False
        if self._listed:
            is_like = line.depth == self._listed.depth and line.is_bold == self._listed.is_bold
            return line.depth < self._listed.depth or (
                is_like and (line.depth > 0 or _is_listed(line) or self._is_inline())
            )
        return self._kind == "cast" or not split[2].strip(":") or tells_of_a_person(split[2])

    def _is_inline(self) -> bool:
        """Whether people are listed each on one line, so that "Ana: shy" is one more and no label."""
        split = self._listed and _split_name(self._listed.text)
        return bool(split and split[2].startswith(": "))

    def _start(self, title: str, number: int) -> None:
        name, nickname, rest = _split_name(title) or (title, "", "")
        self._who = name
        self.bible.tell(name, nickname and {"alias": nickname}, number)
        if rest.lstrip().startswith(("†", "✝")) or any(
            _DEAD_GROUP.fullmatch(term(each.title)) for each, _ in self._above
        ):
            self.bible.tell(name, {"died": rest if chapter_named(term(rest)) else True}, number)
        aside = re.match(r" ?\(([^()]*)\)", rest)
        for part in [*(re.split("[,;] ", aside[1]) if aside else []), rest[aside.end() if aside else 0 :]]:
            part = part.strip(" :,|†✝–—-")
            if age := re.fullmatch(r"(?i)(?:aged?:? )?(\d{1,3})", part):
                self.bible.tell(name, {"age": age[1]}, number)
            else:
                is_status = len(part) < 40 and is_death(term(part))
                self.bible.tell(name, {"status": part} if is_status else part, number)

    def _line(self, line: Line) -> None:
        if not self._who:
            self._of_the_world(line)
            return
        fields = fields_in(line.text)
        if self._label and (head := self._label[1]) and line.depth <= head.depth and fields and fields[0][0]:
            self._label = None
        if (len(fields) == 1 and not fields[0][1]) or (line.is_bold and label_of(line.text) in labels.KNOWN):
            self._label = (line.text.rstrip(":"), line)
        elif self._label:
            self.bible.tell(self._who, {self._label[0]: line.text}, line.number)
        elif (dashed := re.match(r"([\w ]{1,30}) [-–—] (.+)", line.text)) and label_of(dashed[1]) in labels.KNOWN:
            self.bible.tell(self._who, {dashed[1]: dashed[2]}, line.number)
        else:
            for key, value in fields:
                self.bible.tell(self._who, {key: value} if key else value, line.number)

    def _row(self, line: Line) -> None:
        column = next((at for at, (head, _) in enumerate(line.cells) if label_of(head) in {*labels.NAMES, "who"}), None)
        is_personal = {label_of(head) for head, _ in line.cells} & (labels.PERSONAL | labels.STATUSES)
        if self._who and len(line.cells) == 2 and (column is None or label_of(line.cells[0][1]) in labels.KNOWN):
            if label_of(line.cells[0][0]) in labels.PERSONAL:  # a table with no row of headings
                self.bible.tell(self._who, {line.cells[0][0]: line.cells[1][0]}, line.number)
            self.bible.tell(self._who, {line.cells[0][1]: line.cells[1][1]}, line.number)
        elif (is_personal or (column is not None and self._kind in ("cast", None))) and line.cells[column or 0][1]:
            who = self._who
            self._start(line.cells[column or 0][1][:100], line.number)
            for at, (head, text) in enumerate(line.cells):
                if at != (column or 0) and self._who:
                    self.bible.tell(self._who, {head: text}, line.number)
            self._who = who
        else:
            self.bible.unread.append(Unread(line.text, line.number))

    def _of_the_world(self, line: Line) -> None:
        dated = re.match(r"(?i)ch(?:apter|\.)? ?(\d{1,4})(?::| [-–—]) (.+)", line.text)
        if self._kind == "themes" and line.depth:
            self.bible.add("themes", _AFTER_NAME.split(line.text)[0] or line.text, line.number)
        elif self._kind in ("plot", "themes"):
            self.bible.unread.append(Unread(line.text, line.number))
        else:
            self.bible.add("canon", {"statement": dated[2], "since": dated[1]} if dated else line.text, line.number)
