"""The reading page: /, /join, /read and /static. It checks access itself."""

from collections.abc import Sequence

from fastapi import APIRouter

from readerloop.service.calls import EngineCalls
from readerloop.service.settings import ServiceSettings


def router(all_calls: Sequence[EngineCalls], settings: ServiceSettings) -> APIRouter:
    return APIRouter()


def ready_lines(all_calls: Sequence[EngineCalls], settings: ServiceSettings, url: str) -> list[str]:
    """What `serve` prints once it listens at `url`. It is called once, in the parent process."""
    return []
