"""What a server is started with."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Plain data, so that every worker process gets the same story, whatever happens to its file."""

    story: dict[str, Any]
    store: str | None = field(repr=False)
    """A store's URL, or `None` for a sandbox in memory."""
    token: str | None = field(repr=False)
    chat: tuple[str, str] | None = field(repr=False)
    """The base URL and the name of the model that reads comments."""

    @property
    def sandbox(self) -> bool:
        return self.store is None
