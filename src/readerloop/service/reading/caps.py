"""What readers may do in a day, which ends at midnight UTC."""

import math
import time

from readerloop.engine.stores.invitations import Cap
from readerloop.service.reading.settings import ReadingSettings

REWRITES = 3
"""How often a reader may have one held chapter written again."""
_DAY, _HOUR = 86_400, 3_600
_COMMENTS, _EVENTS = 2, 15
"""For each chapter of the cap."""
_FEWEST_CHAPTERS = 10


class CapError(Exception):
    """Nothing was done."""


class Caps:
    def __init__(self, settings: ReadingSettings) -> None:
        events = _EVENTS * max(settings.reader_cap, _FEWEST_CHAPTERS)
        self.chapters = Cap("chapters", settings.reader_cap, settings.daily_cap)
        self.comments = Cap("comments", _COMMENTS * settings.reader_cap, _COMMENTS * settings.daily_cap)
        """That the model reads. The rules read the rest."""
        self.events = Cap("events", events)
        self.timings = Cap("timings", events)
        """Apart from events, so that switching between tabs never costs a reader a wish."""
        self.all = self.chapters, self.comments, self.events, self.timings


def seconds_to_reset() -> int:
    return _DAY - int(time.time()) % _DAY


def time_to_reset() -> str:
    hours = math.ceil(seconds_to_reset() / _HOUR)
    return "under an hour" if hours == 1 else f"about {hours} hours"
