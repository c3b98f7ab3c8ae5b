"""The column `continued`: when to believe it, and how to derive it without taking a reader who is behind for a quit."""

from dataclasses import replace

import numpy as np
import polars as pl

from readerloop.core.results import ALL, Finding
from readerloop.logs.log import GOES_ON, UNSEEN, Provenance, ViewLog, counted
from readerloop.logs.survival.censoring import SURE, has_sequel, is_cut_short, unseen_chances

_NEGLIGIBLE = 0.01
"""A share of readers too small to show what a column means."""


def repeats_the_rows(rows: pl.DataFrame) -> bool:
    """Whether `continued` only says that there is a next row, as a query would. Then it hides who is behind."""
    went_on, goes_on = rows["continued"].fill_null(False).to_numpy(), rows.select(GOES_ON).to_series().to_numpy()
    return bool(((went_on != goes_on) & has_sequel(rows)).sum() <= _NEGLIGIBLE * (~goes_on).sum())


def with_continued(rows: pl.DataFrame, provenance: Provenance) -> pl.DataFrame:
    is_logged, sequel = "continued" in rows, has_sequel(rows)
    shown_by_rows = pl.when(pl.Series(sequel)).then(GOES_ON)
    unseen = unseen_chances(rows, sequel) if "time" in rows else None
    if unseen is not None and is_cut_short(rows, sequel, unseen, quits_are_logged=is_logged):
        chances = pl.Series(UNSEEN, unseen, nan_to_null=True)
        rows = rows.with_columns(chances, continued=pl.when(chances <= SURE).then(GOES_ON))
        lead = "The column continued only says whether a next row exists. " if is_logged else ""
        provenance.note(
            "log-derived",
            f"{lead}Derived continued: true where the reader has a later row. The log ends while readers are under "
            f"way, so it is not yet known for {counted(rows['continued'].null_count(), 'row')} that are too recent "
            "or of the newest chapter, whatever their readers did next.",
        )
        return rows
    if unseen is None:
        _warn_of_unexplained_stops(rows, ~shown_by_rows, provenance)
    if is_logged:
        return rows if unseen is None else rows.with_columns(pl.col("continued").fill_null(shown_by_rows))
    message = "Derived continued: true where the reader has a row for a later chapter."
    unknown = counted(int((~sequel).sum()), "row")
    provenance.note("log-derived", f"{message} It is not yet known for {unknown} of the newest chapter.")
    return rows.with_columns(continued=shown_by_rows)


def _warn_of_unexplained_stops(rows: pl.DataFrame, stops: pl.Expr, provenance: Provenance) -> None:
    is_logged = "continued" in rows
    count = rows.select((stops & pl.col("continued").is_null() if is_logged else stops).sum()).item()
    if count > _NEGLIGIBLE * (rows["stream"][-1] + 1):
        provenance.facts["quit_or_behind"] = count
        taken = "They count as still reading" if is_logged else "They count as having quit, so figures are those so far"
        provenance.warn(
            "log-quit-or-behind",
            f"Nothing tells whether {counted(count, 'reader')} quit or had no time to go on. {taken}, and arms are "
            "not compared. Give each row a time, or a value for continued.",
        )


def without_empty_continued(log: ViewLog) -> ViewLog:
    """A log without gaps in time, as if it had no `continued`, if that column says nothing that the rows do not.

    It says more if a reader means to go on and has no next row, or the reverse, or if the newest chapter has both
    values. A true in the newest chapter is kept, since no next row can have put it there.
    """
    rows = log.rows
    if "continued" in log.derived or log.hides_quits or log.provenance.get("format") == "store":
        return log
    if log.has("time") and rows.select((GOES_ON & (pl.col("time").diff().shift(-1) != 0)).any()).item():
        return log
    sequel, goes_on = has_sequel(rows), rows.select(GOES_ON).to_series().to_numpy()
    says_yes, says_no = (rows["continued"].eq_missing(each).to_numpy() for each in (True, False))
    few, stops, finished = _NEGLIGIBLE * (~goes_on).sum(), int((sequel & ~goes_on).sum()), ~sequel & ~goes_on
    differs = (sequel & np.where(goes_on, says_no, says_yes)).sum() > few
    varies = min(says_yes[finished].sum(), says_no[finished].sum()) > _NEGLIGIBLE * finished.sum()
    if stops <= few or differs or varies:
        return log
    message = (
        f"The column continued only says whether a next row exists, so nothing tells whether {stops:,} readers quit "
        "or had no time to go on. They count as having quit, so figures are those so far, and arms are not compared. "
        "Give each row a time."
    )
    derived = log.derived | {"continued"}
    return replace(
        log,
        rows=rows.with_columns(continued=pl.when(pl.Series(sequel)).then(GOES_ON).when("continued").then(True)),
        derived=derived,
        provenance=log.provenance | {"derived": sorted(derived), "quit_or_behind": stops},
        findings=[*log.findings, Finding(subject=ALL, rule="log-quit-or-behind", severity="warning", message=message)],
    )
