"""What ties a fitted world to logged rows. Its rates, segments and retention curve are not repeated here."""

from readerloop.core.records import Record

Weights = dict[str, float]
"""By the name of a term."""


class Encoder(Record):
    chapters: int
    """How far the world's own rates were matched to the log."""
    returning: bool
    """Whether readers come back after a row on which they did not continue."""
    levels: dict[str, list[str]]
    """For each column of categories, those with a weight of their own."""
    knots: dict[str, list[float]]
    """For each column of numbers, where its effect may bend."""
    conditions: dict[str, Weights]
    """For each signal, what a row's own columns add to the world's rate."""
    spreads: dict[str, Weights]
    """For each signal, its variance between items, and between other groups of rows."""
    forecasts: dict[str, Weights]
    """For each predicted outcome, what the conditions and the reader's state add to the world's rate."""
    dwell_spreads: list[float]
    """The SD of log dwell in a swipe, a skim and a read."""
