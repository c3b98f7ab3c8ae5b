"""What a server is started with."""

import secrets
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from readerloop.engine.writing.draft import USUAL_WORDS
from readerloop.service.model_health import ModelHealth
from readerloop.service.stories import ServedStory

if TYPE_CHECKING:
    from readerloop.service.reading.settings import ReadingSettings


@dataclass(frozen=True, kw_only=True)
class ServiceSettings:
    """Plain data, so that every worker process gets the same stories, whatever happens to their files."""

    stories: tuple[ServedStory, ...]
    store: str | None = field(repr=False)
    """A store's URL, or `None` for a sandbox in memory."""
    token: str | None = field(repr=False)
    chat: dict[str, Any] | None = field(repr=False)
    """The keywords of the `Chat` that reads comments and writes chapters."""
    concurrency: int = 4
    """How many chapters one process writes at a time. It reads as many comments beside them."""
    holdout: float | None = None
    words: int = USUAL_WORDS
    window: int | None = None
    reading: "ReadingSettings | None" = None
    author_key: bytes = field(default_factory=secrets.token_bytes, repr=False)
    """Signs the author's links and cookies. Workers share it, and it ends with the server."""
    comment_health: ModelHealth = field(default_factory=ModelHealth, repr=False)
    chapter_health: ModelHealth = field(default_factory=ModelHealth, repr=False)

    @property
    def sandbox(self) -> bool:
        return self.store is None
