"""What a figure shows, and how reports write numbers and names. It loads no heavy library."""

from readerloop.core.results import Figure

NO_REASON = "no reason was recorded"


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


def number(value: float, digits: int = 3, signed: bool = False) -> str:
    """
    >>> number(-0.25), number(0.5, 2, signed=True), number(1e300), number(-1e-9, signed=True)
    ('-0.250', '+0.50', '1e+300', '0.000')
    """
    text = f"{value:z.{digits}f}" if abs(value) < 1e6 else f"{value:.3g}"
    return ("+" if signed and round(value, digits) > 0 else "") + text


def interval(row: Figure) -> str:
    return "" if row.low is None or row.high is None else f"{number(row.low)} to {number(row.high)}"


def margin(row: Figure) -> str:
    """The wider side of the interval."""
    if row.value is None or row.low is None or row.high is None:
        return ""
    return f"±{number(max(row.high - row.value, row.value - row.low))}"


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "plan"), counted(2000, "reader")
    ('1 plan', '2,000 readers')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def counts(**nouns: int | None) -> list[str]:
    """
    >>> counts(test_row=2, reader=None)
    ['2 test rows']
    """
    return [counted(count, noun.replace("_", " ")) for noun, count in nouns.items() if count is not None]


def name(text: str, most: int = 60) -> str:
    """A long name loses its middle, since paths differ at their ends.

    >>> name("plans/of/the/spring/12.yaml", 16)
    'plan…ing/12.yaml'
    """
    return text if len(text) <= most else f"{text[: most // 4]}…{text[most // 4 + 1 - most :]}"


def left_out(total: int, shown: int, noun: str, which: str = "first") -> str:
    """What a cap has cut, or nothing."""
    if total <= shown:
        return ""
    return f"Showing the {which} {shown:,} of {counted(total, noun)}. The JSON record has them all."
