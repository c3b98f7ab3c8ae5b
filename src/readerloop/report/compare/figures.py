"""What one figure shows, for the gate and for every report. It loads no heavy library."""

from readerloop.core.results import Figure


def measured(figure: Figure) -> bool:
    """`check` gives a value with an `n` of 0 where there was nothing to check."""
    return figure.value is not None and figure.n > 0


def clear_sign(figure: Figure) -> int:
    """1 or -1 if the whole interval lies on that side of 0, and otherwise 0."""
    if figure.value is None or figure.low is None or figure.high is None:
        return 0
    return (figure.low > 0) - (figure.high < 0)


def has_moved(row: Figure) -> bool:
    """Whether a difference is clear of 0."""
    return bool(row.value if row.low is None or row.high is None else clear_sign(row))
