"""The parts of the report, put into the template. All text is escaped here."""

import json
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from readerloop.core.results import Result
from readerloop.report.html import charts, findings, plots, tables, wording
from readerloop.report.html.run import Run
from readerloop.report.html.terms import Terms
from readerloop.report.html.verdict import verdict

_MOST_SETTINGS = 40


def as_html(result: Result) -> str:
    """The whole page. Parts that the result has no data for are left out."""
    templates = _templates()
    run = Run(result)
    style = templates.get_template("style.css").render()
    return templates.get_template("page.html").render(
        run=run,
        style=Markup(style),
        style_hash=Markup(b64encode(sha256(style.encode()).digest()).decode()),
        verdict=verdict(run),
        facts=list(wording.facts(run)),
        board=tables.leaderboard(run),
        heat_maps=tables.heat_maps(run),
        plans=tables.plans(run),
        overall=tables.overall(run),
        charts=charts.Charts(run),
        findings=findings.listed(result),
        settings=list(_settings(result))[:_MOST_SETTINGS],
        terms=Terms(),
    )


def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"number": wording.figure, "name": wording.name}
    templates.globals |= {"shapes": plots.SHAPES, "dashes": plots.DASHES}
    return templates


def _as_text(value: object) -> object:
    return wording.clipped(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _settings(result: Result) -> Iterator[tuple[str, str]]:
    for key, value in result.settings.items():
        if key != "charts":
            yield key, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
