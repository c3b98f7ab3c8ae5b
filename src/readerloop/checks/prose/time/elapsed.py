"""The days between two moments, from the steps between them or from the dates and weekdays that they fall on."""

from collections.abc import Sequence

from readerloop.checks.prose.time.timeline import Moment

_REACH = 200  # sentences
_A_SEASON = 100  # days


def may_be_apart(timeline: Sequence[Moment], earlier: Moment, later: Moment, days: int, slack: int) -> bool:
    """Whether that many days can lie between them, give or take the slack."""
    counted = earlier.days_to(later)
    if len(counted) > 1 and slack < 30:
        if by_dates := days_by_dates(timeline, earlier, later):
            return any(abs(each - days) <= slack for each in by_dates)
        start, end = weekday_of(timeline, earlier), weekday_of(timeline, later)
        if start is not None and end is not None and len(counted) < _A_SEASON:
            weeks = 1 if "that week" in later.text or "same week" in later.text else len(counted) // 7 + 2
            least = max(0, counted.start)
            nearest = least + (end - start - least) % 7
            weeks_on, odd = divmod(days - nearest, 7)
            return abs(nearest - days) <= slack or (0 < weeks_on < weeks and odd <= 1)
    return counted.start - slack <= days < counted.stop + slack


def days_by_dates(timeline: Sequence[Moment], earlier: Moment, later: Moment) -> set[int]:
    """The days between them if both have a date, whatever is told between."""
    first, second = _stamped(timeline, earlier, "date"), _stamped(timeline, later, "date")
    if not (first and second and first.stamp.date and second.stamp.date):
        return set()
    shift = (later.least - second.least) - (earlier.least - first.least)
    return {each + shift for each in first.stamp.date.days_to(second.stamp.date)}


def weekday_of(timeline: Sequence[Moment], moment: Moment) -> int | None:
    known = _stamped(timeline, moment, "weekday")
    if not known or known.stamp.weekday is None:
        return None
    return (known.stamp.weekday + moment.least - known.least) % 7


def _stamped(timeline: Sequence[Moment], moment: Moment, field: str) -> Moment | None:
    """The last moment that gives the field, if the days since are known exactly."""
    for index in range(moment.index, max(-1, moment.index - _REACH), -1):
        each = timeline[index]
        if len(each.days_to(moment)) != 1:
            break
        if getattr(each.stamp, field) is not None and not each.is_entry:
            return each
    return None
