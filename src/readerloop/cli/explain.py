"""`readerloop explain`."""

import sys
from typing import Annotated

import typer


def explain(
    metric: Annotated[str | None, typer.Argument(help="A metric's name. Without one, all are listed.")] = None,
) -> None:
    """Say what a metric means and how it is computed."""
    from readerloop.report.glossary import metric_entry, metric_list
    from readerloop.report.terminal import Terminal

    terminal = Terminal.detect()
    sys.stdout.write(metric_list(terminal) if metric is None else metric_entry(metric, terminal))
