"""The reading page: /, /join, /read and /static. It checks access itself."""

from collections.abc import Sequence

from fastapi import APIRouter

from readerloop.core.text import printable
from readerloop.engine.stores.invitations import Invitations
from readerloop.service.calls import EngineCalls
from readerloop.service.reading.routes import Site
from readerloop.service.reading.settings import ReadingSettings
from readerloop.service.settings import ServiceSettings

_FIRST_LABEL, _FIRST_SEATS = "made by serve", 20


def router(all_calls: Sequence[EngineCalls], settings: ServiceSettings) -> APIRouter:
    return Site(all_calls, settings.reading or ReadingSettings(), has_token=bool(settings.token)).router()


def ready_lines(all_calls: Sequence[EngineCalls], settings: ServiceSettings, url: str) -> list[str]:
    """What `serve` prints once it listens at `url`. It is called once, in the parent process."""
    reading, lines = settings.reading or ReadingSettings(), []
    for calls in all_calls:
        invitations = Invitations(calls.engine.store)
        usable = (each for each in invitations.listed() if each.label == _FIRST_LABEL and each.free)
        invitation = next(usable, None) or invitations.make(_FIRST_SEATS, _FIRST_LABEL)
        link, title = invitation.link(reading.public_url or url), printable(calls.story.title or calls.slug)
        lines.append(f"Read {title} at {link} ({invitation.free} of {invitation.seats} seats free).")
    return [*lines, f"Chapters a day: at most {reading.reader_cap} for each reader, and {reading.daily_cap} in all."]
