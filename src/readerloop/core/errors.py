"""The error that bad input raises, and the wording that all such errors share."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import SequenceMatcher, get_close_matches
from reprlib import Repr

_NAMES_LISTED = 16
_SAME_START = 0.15
"""Slips are rare in the first letters, so `pacing` is nearer to `pace` than to `action`."""
_SHORT = Repr()
_SHORT.maxstring = _SHORT.maxother = 80
_SHORT.maxlevel = 2


class InputError(ValueError):
    """Input that cannot be used: where it is, what is wrong, and what would mend it.

    >>> print(InputError("axes.pace is 7", path="story.yaml", line=3, mend="Use a number from 0 to 1"))
    story.yaml:3: axes.pace is 7. Use a number from 0 to 1.
    """

    def __init__(self, cause: str, *, path: str | None = None, line: int | None = None, mend: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.path = path
        self.line = line
        self.mend = mend

    @property
    def message(self) -> str:
        """The cause and the mend, without the place."""
        return " ".join(part if part[-1] in ".?!" else f"{part}." for part in (self.cause, self.mend) if part)

    def __str__(self) -> str:
        if self.path is None:
            return self.message if self.line is None else f"line {self.line}: {self.message}"
        return f"{self.path}: {self.message}" if self.line is None else f"{self.path}:{self.line}: {self.message}"


class ConflictError(InputError):
    """An event id that was already used for other content."""


class ServerError(Exception):
    """A database or a chat server could not be reached, or could not do what was asked. Trying again may work."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Around the imports of an optional library: turns its absence into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        command = f'{sys.executable} -m pip install "readerloop[{extra}]"'
        raise InputError(f"{purpose} needs {error.name}, which is not installed", mend=f"Run `{command}`") from None


def shown(value: object) -> str:
    """A user's value as it appears in a message: quoted, escaped and short."""
    return "a huge number" if isinstance(value, int) and value.bit_length() > 1000 else _SHORT.repr(value)


def nearest(name: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known name most like `name`, if any is like it."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    name = name[:200].casefold()

    def likeness(candidate: str) -> float:
        return SequenceMatcher(None, candidate, name).ratio() + (_SAME_START if candidate[:2] == name[:2] else 0)

    matches = get_close_matches(name, by_folded, cutoff=cutoff)
    return by_folded[max(matches, key=likeness)] if matches else None


def unknown_name(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among the known ones.

    >>> print(unknown_name("scenario", "explict", ["explicit", "implicit"]))
    unknown scenario 'explict'. Did you mean 'explicit'? Known: explicit, implicit.
    """
    names = list(known)
    guess = nearest(str(name), names)
    listed = ", ".join(names[:_NAMES_LISTED]) + (", ..." if len(names) > _NAMES_LISTED else "")
    mend = (f"Did you mean {guess!r}? " if guess else "") + (f"Known: {listed}" if names else "None is declared")
    return InputError(f"unknown {kind} {shown(name)}", mend=mend)
