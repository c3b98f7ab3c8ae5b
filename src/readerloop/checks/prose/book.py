"""A story's chapters, split into sentences once for all the rules that read them."""

from collections.abc import Iterator, Sequence

from readerloop.checks.prose.knowledge import knowledge_of
from readerloop.checks.prose.leaks import without_leaks
from readerloop.checks.prose.records import Chapter, Sentence
from readerloop.checks.prose.sentences import is_english, paragraphs_of
from readerloop.story import Story


class Book:
    def __init__(self, story: Story, chapters: Sequence[Chapter]) -> None:
        self.story, self.knowledge = story, knowledge_of(story)
        parted = [without_leaks(chapter) for chapter in sorted(chapters, key=lambda chapter: chapter.number)]
        self.all_chapters = [chapter for chapter, _ in parted]
        self.leaks = [leak for _, leaks in parted for leak in leaks]
        """What was taken out of the chapters because it is not story."""
        self.chapters = [chapter for chapter in self.all_chapters if is_english(chapter.text)]
        """Those in English, the only language that most rules know."""
        self._paragraphs: dict[int, list[list[Sentence]]] = {}

    def paragraphs(self, chapter: Chapter) -> list[list[Sentence]]:
        """An empty one is a scene break."""
        if chapter.number not in self._paragraphs:
            self._paragraphs[chapter.number] = paragraphs_of(chapter)
        return self._paragraphs[chapter.number]

    def sentences(self) -> Iterator[Sentence]:
        """Of all the English chapters, in order."""
        return (each for chapter in self.chapters for paragraph in self.paragraphs(chapter) for each in paragraph)
