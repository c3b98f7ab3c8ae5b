"""The author's pages as HTML, in which every value is escaped."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache, cached_property
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from readerloop.core.results import ALL, Result
from readerloop.engine.stores.contract import ADAPTED
from readerloop.engine.stores.invitations import Invitations
from readerloop.service.author.chart import retention_chart
from readerloop.service.calls import EngineCalls
from readerloop.service.reading.caps import Caps
from readerloop.service.settings import ServiceSettings

if TYPE_CHECKING:
    from readerloop.service.author.overview import Overviews

_TEMPLATES = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)


class StoryPage:
    def __init__(self, calls: EngineCalls, all_calls: Sequence[EngineCalls], settings: ServiceSettings) -> None:
        self.calls, self._settings = calls, settings
        self._titles = {each.slug: each.story.title or each.slug for each in all_calls}

    def drawn(self, origin: str, csrf: str) -> str:
        """It reads the store, so call it on a thread."""
        overview, (held_count, held) = self._overviews.current(), self._overviews.held()
        return _TEMPLATES.get_template("story.html").render(
            stories=list(self._titles.items()),
            slug=self.calls.slug,
            title=self._titles[self.calls.slug],
            made=f"{datetime.fromtimestamp(overview.made, UTC):%Y-%m-%d %H:%M} UTC",
            overview=overview,
            result=overview.result,
            **(_figures(overview.result) if overview.result else {}),
            held=held,
            held_count=held_count,
            csrf=csrf,
            sharing=self._sharing(origin),
        )

    def _sharing(self, origin: str) -> dict[str, Any] | None:
        if not self._settings.reading:
            return None
        invitations, cap = Invitations(self.calls.engine.store), Caps(self._settings.reading).chapters
        used = invitations.spent(None).get(cap.name, 0)
        return {"invitations": invitations.listed()[::-1], "origin": origin, "cap": cap, "used": used}

    @cached_property
    def _overviews(self) -> "Overviews":
        """Only a worker that is asked for the page loads polars."""
        from readerloop.service.author.overview import Overviews

        return Overviews(self._settings.store or "", self.calls.story, self.calls.engine)


def _figures(result: Result) -> dict[str, Any]:
    from readerloop.report.views.score import ReadersNeeded

    arms = list(dict.fromkeys(each.subject for each in result.results if each.subject != ALL)) or [ALL]
    curves = result.settings["charts"]["retention"]
    return {
        "arms": arms,
        "uplift": result.figure("uplift", ADAPTED if ADAPTED in arms else arms[0]),
        "needed": ReadersNeeded(**result.settings["readers_needed"]),
        "curves": curves,
        "chart": retention_chart(curves),
    }


def notice(heading: str, message: str) -> str:
    return _TEMPLATES.get_template("notice.html").render(heading=heading, message=message)


@cache
def stylesheet() -> bytes:
    return (files(__package__) / "templates" / "style.css").read_bytes()
