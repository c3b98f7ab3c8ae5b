"""Data read from a file, which can say on what line each of its values stood."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from readerloop.core.errors import InputError

MAX_DEPTH = 100
Key = str | int


class Place(NamedTuple):
    """The line of a value, and the places of the values inside it."""

    line: int
    inside: "dict[Key, Place] | None" = None


class Document:
    """Parsed data and where it came from. `Document(data)` wraps data that came from no file.

    `name` is the path, with `:LINE` where one file holds many documents. `places` may be a function that finds
    them, which is called when a line is first asked for.
    """

    def __init__(
        self,
        data: Any,
        path: str | None = None,
        name: str | None = None,
        places: Place | Callable[[], Place] | None = None,
    ) -> None:
        self.data = data
        self.path = path
        self.name = name or path or "<data>"
        self._places = places

    def line_of(self, *keys: Key) -> int | None:
        """The line of the value at this key path, or of its nearest parent that exists."""
        if callable(self._places):
            self._places = self._places()
        place = self._places
        if place is None:
            return None
        for key in keys:
            if place.inside is None or key not in place.inside:
                break
            place = place.inside[key]
        return place.line

    def __repr__(self) -> str:
        return f"<Document {self.name}>"


@dataclass(frozen=True)
class Unreadable:
    """Stands for a document that could not be read, so that the others are not lost."""

    name: str
    error: InputError


def too_deep(path: str | None, line: int | None) -> InputError:
    return InputError(f"nested too deeply: over {MAX_DEPTH} levels", path=path, line=line, mend="Flatten the data")
