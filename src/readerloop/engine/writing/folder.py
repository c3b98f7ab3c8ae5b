"""The folder that holds one reader's chapters."""

import os
from itertools import count
from pathlib import Path

from readerloop.core.errors import InputError
from readerloop.core.files import write_atomic
from readerloop.core.files.chapters import ChapterFile, find_chapters, number_in


class ChapterFolder:
    """The folder need not exist yet. With `overwrite`, saving a chapter replaces the file that has its number."""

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
