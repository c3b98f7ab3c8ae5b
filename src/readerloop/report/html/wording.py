"""Numbers, names and the run's setup in words."""

from collections.abc import Iterator

from readerloop.core.results import Figure
from readerloop.core.text import printable
from readerloop.report.cells import counted, number
from readerloop.report.html.run import Run

_LONGEST_TEXT = 1200
_LONGEST_NAME = 60
_COUNTS = ("row", "reader", "chapter", "trial", "call", "claim", "fact", "training_row", "test_row")


def figure(value: float, digits: int = 3, signed: bool = False) -> str:
    """
    >>> figure(-0.25), figure(0.5, 2, signed=True), figure(1e300), figure(-1e-9, signed=True)
    ('−0.250', '+0.50', '1e+300', '0.000')
    """
    text = number(value, digits) if abs(value) < 1e6 else f"{value:.3g}"
    return ("+" if signed and round(value, digits) > 0 else "") + text.replace("-", "−")


def interval(row: Figure) -> str:
    return "" if row.low is None or row.high is None else f"{figure(row.low)} to {figure(row.high)}"


def clipped(text: str, most: int = _LONGEST_TEXT) -> str:
    return printable(text if len(text) <= most else f"{text[:most]}…")


def name(text: str, most: int = _LONGEST_NAME) -> str:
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


def facts(run: Run) -> Iterator[str]:
    """What was run, a few words at a time."""
    for key in ("story", "path", "before", "after"):
        if text := run.setting(key, str):
            yield {"before": "first: ", "after": "second: "}.get(key, "") + name(text)
    if (world := run.setting("world", dict)) and "name" in world:
        yield f"world {name(str(world['name']))}" + (" (held out)" if world.get("held_out") else "")
    if scenarios := run.setting("scenarios", dict):
        yield counted(len(scenarios), "scenario")
    for noun in _COUNTS:
        if (count := run.setting(f"{noun}s", int)) is not None:
            yield counted(count, noun.replace("_", " ")) + (
                " each" if noun == "reader" and len(scenarios or ()) > 1 else ""
            )
    if (paired := run.setting("paired", bool)) is not None:
        yield "paired" if paired else "not paired"
    if (seed := run.setting("seed", int)) is not None:
        yield f"seed {seed}"
