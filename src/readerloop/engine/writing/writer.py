"""Writing one reader's chapter: the prompt, one call to a chat model, the continuity check, and where the text goes."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from readerloop.checks.prose.gate import check_new_chapter
from readerloop.checks.prose.records import Chapter
from readerloop.core.chat import Chat
from readerloop.core.errors import InputError
from readerloop.core.files import write_atomic
from readerloop.core.files.chapters import ChapterFile, find_chapters, gaps, number_in
from readerloop.core.results import Result
from readerloop.engine.engine import Engine
from readerloop.engine.stores import open_store
from readerloop.engine.writing.prompt import chapter_prompt, default_window, plain_lines, token_cap, tokens_in
from readerloop.story import Story

DEFAULT_STORE = "readers.db"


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
    note: Callable[[str], None]
    context: str | None = None
    """By default, the outline's."""
    store: str | None = None
    """By default, `DEFAULT_STORE` if it exists."""
    folder: ChapterFolder | None = None
    """The reader's earlier chapters, and the place for this one."""
    window: int | None = None
    """The server's context, in tokens."""
    max_tokens: int | None = None

    def prompt(self) -> str:
        """What `write` would send."""
        return self._prompt(self._earlier())

    def write(self, chat: Chat) -> Result:
        """The continuity check of the new chapter, with its `status`, `path` and `text` among the settings."""
        if self.folder:
            self.folder.place_for(self.chapter)  # a place that is taken, like a bad file, must cost no call
        files = self._earlier()
        prompt = self._prompt(files)
        earlier = [Chapter(file.number, file.read(), file.path) for file in files]
        text = plain_lines(chat.text([{"role": "user", "content": prompt}], max_tokens=self._cap))
        if len(text) < self.words:  # a fifth of the length, in characters so as to suit every script
            self.note(f"warning: the chapter has only {len(text)} characters, and {self.words} words were asked for.")
        try:
            result = check_new_chapter(self.story, earlier, Chapter(self.chapter, text))
            path = self._save(text) if result.passed else self._hold(text)
        except Exception:  # a chapter that cannot be saved is still not lost
            for line in text.splitlines():
                self.note(line)
            raise
        written = {"reader": self.reader, "status": "ready" if result.passed else "held", "path": path, "text": text}
        findings = [each.model_copy(update={"path": path}) for each in result.findings]
        return result.model_copy(update={"settings": result.settings | written, "findings": findings})

    @property
    def _cap(self) -> int:
        return self.max_tokens or token_cap(self.words)

    def _earlier(self) -> list[ChapterFile]:
        if self.folder is None:
            return []
        files = [file for file in self.folder.chapters() if file.number < self.chapter]
        for gap in gaps([*(file.number for file in files), self.chapter]):
            self.note(f"warning: {gap} from {self.folder.name}.")
        return files

    def _prompt(self, earlier: list[ChapterFile]) -> str:
        brief = self._brief()
        window = self.window or default_window(brief, self._cap)
        prompt = chapter_prompt(self.story, brief, self.chapter, earlier, self.words, window - self._cap)
        if tokens_in(prompt) + self._cap > window:
            self.note(
                f"warning: the brief and the reply may need over {window} tokens, so the story so far is left out."
            )
            self.note("Set --window to the server's context, or lower --words or --max-tokens.")
        return prompt

    def _brief(self) -> str:
        context = self._outline_context() if self.context is None else self.context
        with Engine(self.story, store=self._existing_store()) as engine:
            brief = engine.prompt(self.reader, self.chapter, context)
            if not engine.export(self.reader)["events"]:
                self.note(f"There is no feedback from the reader {self.reader!r}.")
        if self.chapter > self.story.scene_count > 0:
            self.note(f"The outline ends at chapter {self.story.scene_count}, so this chapter has no scene.")
        return brief

    def _outline_context(self) -> str | None:
        context = (self.story.scene(self.chapter) or {}).get("context")
        return context if context in self.story.contexts else None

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

    def _hold(self, text: str) -> str:
        path = (self.folder or ChapterFolder(".")).hold(self.chapter, text)
        cause = f"Chapter {self.chapter} breaks the story, so it is kept aside in {path}"
        self.note(f"{cause}. Correct and move it, or write again.")
        return path
