"""From a log to the result of `score`."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from readerloop.bench.gates import Requirement
from readerloop.core.errors import InputError
from readerloop.core.results import ALL, Figure, Result
from readerloop.logs.censoring import without_empty_continued
from readerloop.logs.log import Log
from readerloop.logs.score.assignment import assignment_findings
from readerloop.logs.score.assumptions import assumptions
from readerloop.logs.score.charts import charts
from readerloop.logs.score.comparisons import Roles, comparisons
from readerloop.logs.score.diversity import diversity
from readerloop.logs.score.horizon import Horizon
from readerloop.logs.score.population import Figures, Population
from readerloop.logs.score.predictions import predictions
from readerloop.logs.score.returns import returns
from readerloop.logs.score.unmeasured import NAMES, why_not
from readerloop.metrics.intervals import Estimate

_THREADS = 2
"""Each holds copies of a few columns, so more would cost memory."""


def requirements(texts: Iterable[str]) -> list[Requirement]:
    """Apart from `score_log`, so that a slip is refused before a long log is read."""
    return [Requirement.parse(text, NAMES) for text in texts]


def score_log(
    log: Log,
    *,
    control: str | None = None,
    gold: str | None = None,
    chapters: int | None = None,
    require: Sequence[Requirement] = (),
) -> Result:
    if log.rows.is_empty():
        raise InputError("it has no rows", path=log.path, mend="Give a log with one row for each view")
    log = without_empty_continued(log)
    population, roles = Population(log), Roles(control, gold)
    roles.check(population)
    horizon = Horizon(population, chapters)
    with ThreadPoolExecutor(_THREADS) as pool:
        curves = pool.submit(charts, population, horizon)
        earned, varied = (pool.submit(measure, population, horizon) for measure in (returns, diversity))
        measured = predictions(population, pool) | earned.result() | varied.result()
    figures = list(_figures(population, measured, roles))
    gated = roles.gated(population.arm.names)
    findings = [
        *log.findings,
        *assignment_findings(population),
        *assumptions(population, horizon),
        *(failure for requirement in require for failure in requirement.failures(gated, figures)),
    ]
    settings = {
        "path": log.path,
        "log": log.account,
        "rows": log.rows.height,
        "readers": population.readers,
        "horizon": dict(zip(population.scenario.names, horizon.length.tolist(), strict=True)),
        "control": control,
        "gold": gold,
        "chapters": chapters,
        "require": [requirement.text for requirement in require],
        "charts": curves.result(),
    }
    return Result.judged("score", settings, figures, findings)


def _figures(population: Population, measured: Figures, roles: Roles) -> Iterator[Figure]:
    """What the log cannot give at all is said once for each subject, in its overall row."""
    compared = comparisons(population, measured["dynamic_return"], roles)
    for place, part in enumerate(population.parts):
        row = {metric: estimates[place] for metric, estimates in measured.items()} | compared[place]
        for metric in NAMES:
            if metric not in row and part.scenario == part.segment == ALL:
                row[metric] = Estimate.missing(why_not(metric, part.subject, population.log, roles))
            if metric in row:
                yield row[metric].figure(part.subject, part.scenario, part.segment, metric)
