"""What a server is started with."""

from dataclasses import dataclass, field
from typing import Any

from readerloop.engine.training.prior_file import TrainedPrior
from readerloop.service.model_health import ModelHealth


@dataclass(frozen=True, kw_only=True)
class ServiceSettings:
    """Plain data, so that every worker process gets the same story, whatever happens to its file."""

    story: dict[str, Any]
    store: str | None = field(repr=False)
    """A store's URL, or `None` for a sandbox in memory."""
    token: str | None = field(repr=False)
    chat: dict[str, Any] | None = field(repr=False)
    """The keywords of the `Chat` that reads comments."""
    prior: TrainedPrior | None = None
    model_health: ModelHealth = field(default_factory=ModelHealth, repr=False)

    @property
    def sandbox(self) -> bool:
        return self.store is None
