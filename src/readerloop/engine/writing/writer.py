"""Writing one reader's chapter: the prompt, one draft from a chat model, its checks, and where the text goes."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from readerloop.checks.limits import LIMIT_BROKEN
from readerloop.checks.prose.records import Chapter
from readerloop.core.chat import Chat
from readerloop.core.errors import InputError
from readerloop.core.files import write_atomic
from readerloop.core.files.chapters import ChapterFile, find_chapters, gaps, number_in
from readerloop.core.records import ChapterPlan
from readerloop.core.results import LIMITS_UNCHECKED, Result
from readerloop.engine.engine import Engine
from readerloop.engine.stores import open_store
from readerloop.engine.writing.draft import Order, outlined_context
from readerloop.story import Story

DEFAULT_STORE = "readers.db"
_DAMAGE = {"refusal", "leaked-reasoning", "chapter-empty", "chapter-cut-off"}


class ChapterFolder:
    """One reader's chapters. It need not exist yet. With `overwrite`, a chapter replaces the file with its number."""

    def __init__(self, folder: str, *, overwrite: bool = False) -> None:
        if not folder or (Path(folder).exists() and not Path(folder).is_dir()):
            raise InputError("this is not a folder", path=folder or "''", mend="Name the folder of the chapters")
        self.name = folder
        self._folder, self._overwrite = Path(folder), overwrite

    def chapters(self) -> list[ChapterFile]:
        """Only files with a number in their name, so that notes are never taken for chapter 1."""
        files, _ = find_chapters([self._folder] if self._folder.exists() else [])
        return [file for file in files if number_in(file.path) is not None]

    def place_for(self, chapter: int) -> str:
        """Where this chapter would be saved. It is an error if that would lose a file."""
        taken = next((file.path for file in self.chapters() if file.number == chapter), None)
        if taken and not self._overwrite:
            raise InputError(f"chapter {chapter} is already written", path=taken, mend="Add --force to replace it")
        return taken or str(self._folder / f"chapter-{chapter:03}.md")

    def save(self, chapter: int, text: str) -> str:
        path = self.place_for(chapter)
        write_atomic(path, f"{text}\n")
        return path

    def hold(self, chapter: int, text: str) -> str:
        """Keep a draft where no search for chapters finds it. An earlier draft may have been edited, so it stays."""
        paths = (self._folder / ".held" / f"chapter-{chapter:03}.draft-{number}" for number in count(1))
        path = next(path for path in paths if not os.path.lexists(path))
        write_atomic(path, f"{text}\n")
        return str(path)


@dataclass(frozen=True, kw_only=True)
class ChapterWriter:
    """The writer of one chapter for one reader. `note` gets each line of progress and each warning."""

    story: Story
    reader: str
    chapter: int
    words: int
    """The usual length, which the reader's wish may change."""
    note: Callable[[str], None]
    context: str | None = None
    """By default, the outline's."""
    store: str | None = None
    """By default, `DEFAULT_STORE` if it exists."""
    prior: str | None = None
    folder: ChapterFolder | None = None
    """The reader's earlier chapters, and the place for this one."""
    window: int | None = None
    """The server's context, in tokens."""
    max_tokens: int | None = None

    def prompt(self) -> str:
        """What `write` would send."""
        return self._prompt(self._order())

    def write(self, chat: Chat) -> Result:
        """The checks of the new chapter, with its `status`, `path` and `text` among the settings."""
        if self.folder:
            self.folder.place_for(self.chapter)  # a place that is taken, like a bad file, must cost no call
        order = self._order()
        text = order.draft(chat, self._prompt(order))
        try:
            result = order.check(text, chat)
            path = self._save(text) if result.passed else self._hold(text, result)
        except BaseException:  # a chapter that cannot be saved, or whose check is interrupted, is still not lost
            for line in text.splitlines():
                self.note(line)
            raise
        written = {"reader": self.reader, "status": "ready" if result.passed else "held", "path": path, "text": text}
        findings = [each.model_copy(update={"path": path}) for each in result.findings]
        return result.model_copy(update={"settings": result.settings | written, "findings": findings})

    def _earlier(self) -> list[Chapter]:
        if self.folder is None:
            return []
        files = [file for file in self.folder.chapters() if file.number < self.chapter]
        for gap in gaps([*(file.number for file in files), self.chapter]):
            self.note(f"warning: {gap} from {self.folder.name}.")
        return [Chapter(file.number, file.read(), file.path) for file in files]

    def _order(self) -> Order:
        earlier = self._earlier()
        return Order.of(self.story, self.chapter, self._plan(), earlier, self.words, self.window, self.max_tokens)

    def _prompt(self, order: Order) -> str:
        window, prompt = order.window, order.prompt()
        if order.overflows(prompt):
            self.note(
                f"warning: the brief and the reply may need over {window} tokens, so the story so far is left out."
            )
            self.note("Set --window to the server's context, or lower --words or --max-tokens.")
        return prompt

    def _plan(self) -> ChapterPlan:
        context = outlined_context(self.story, self.chapter) if self.context is None else self.context
        with Engine(self.story, store=self._existing_store(), prior=self.prior) as engine:
            plan = engine.plan(self.reader, self.chapter, context)
            if not engine.export(self.reader)["events"]:
                self.note(f"There is no feedback from the reader {self.reader!r}.")
        if self.chapter > self.story.scene_count > 0:
            self.note(f"The outline ends at chapter {self.story.scene_count}, so this chapter has no scene.")
        return plan

    def _existing_store(self) -> str | None:
        """Opening a SQLite file creates it, and a mistyped one would pass for a reader who has said nothing."""
        if self.store is not None:
            open_store(self.store, create=False).close()
            return self.store
        if Path(DEFAULT_STORE).exists():
            self.note(f"Using the feedback in {DEFAULT_STORE}.")
            return DEFAULT_STORE
        self.note(f"Using no feedback: there is no {DEFAULT_STORE}.")
        return None

    def _save(self, text: str) -> str | None:
        if self.folder is None:
            return None
        path = self.folder.save(self.chapter, text)
        self.note(f"Saved {path}.")
        return path

    def _hold(self, text: str, result: Result) -> str:
        path = (self.folder or ChapterFolder(".")).hold(self.chapter, text)
        rules = {finding.rule for finding in result.findings if finding.severity == "error"}
        if rules == {LIMITS_UNCHECKED}:
            cause, mend = "could not be checked against this reader's limits", "Read"
        elif rules & _DAMAGE and LIMIT_BROKEN not in rules:
            cause, mend = "is damaged", "Correct"
        else:
            cause, mend = "breaks this reader's limits" if LIMIT_BROKEN in rules else "breaks the story", "Correct"
        self.note(f"Chapter {self.chapter} {cause}, so it is kept aside in {path}. {mend} and move it, or write again.")
        return path
