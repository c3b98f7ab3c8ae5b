"""From what a pydantic model found wrong in a document to an error with the file, line, cause and mend."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from pydantic import ValidationError

from readerloop.core.errors import InputError, shown
from readerloop.core.files.document import Document, Key

KeyPath = tuple[Key, ...]


class FieldError(ValueError):
    """Raised in a validator, to say what is wrong in its own words, or to blame the value at `keys` inside its own.

    A plain `ValueError(mend)` is enough where the problem is just the value.
    """

    def __init__(self, problem: str, mend: str, *keys: Key) -> None:
        super().__init__(mend)
        self.problem = problem
        self.mend = mend
        self.keys = keys

    def placed(self, document: Document, keys: KeyPath, name: str) -> InputError:
        """As the error about the value at `keys`. `name` is what to call the whole document."""
        keys = spelled(document.data, keys)
        cause = f"{dotted(keys) or name} {self.problem}"
        return InputError(cause, path=document.path, line=document.line_of(*keys), mend=self.mend)


def wrong(value: object, mend: str, *keys: Key) -> FieldError:
    return FieldError("is missing" if is_blank(value) else f"is {shown(value)}", mend, *keys)


def placed_error(
    error: ValidationError, document: Document, name: str, origin: Callable[[KeyPath], KeyPath] = tuple
) -> InputError:
    """The first problem in `error`. If data was moved before validation, `origin` says where the document has it."""
    first = error.errors(include_url=False)[0]
    found = first.get("ctx", {}).get("error")
    if first["type"] == "missing":
        found = wrong(None, "Add it")
    elif first["type"] == "too_long":
        found = FieldError(f"has {len(first['input']):,} items", f"The limit is {first['ctx']['max_length']:,}")
    elif not isinstance(found, FieldError):
        found = wrong(first["input"], first["msg"].removeprefix("Value error, ").replace("Input should", "It should"))
    keys = tuple(key for key in first["loc"] if key != "[key]")
    return found.placed(document, origin(keys + found.keys), name)


def _lower(key: object) -> str:
    return str(key).strip().lower()


def spelled(data: Any, keys: Iterable[Key], plain: Callable[[object], str] = _lower) -> KeyPath:
    """A model's key path as `data` has it: in its spelling, and with no step into a value that stands alone.

    Two keys are one if `plain` makes the same of them.

    >>> spelled({"Cast": {"Name": 3}}, ["cast", 0, "name"])
    ('Cast', 'Name')
    """
    found: list[Key] = []
    for key in keys:
        if isinstance(key, int) and isinstance(data, list | tuple):
            found.append(key)
            data = data[key] if key < len(data) else None
        elif isinstance(key, str) and isinstance(data, Mapping):
            own = key if key in data else next((own for own in data if plain(own) == plain(key)), key)
            found.append(str(own))
            data = data.get(own)
    return tuple(found)


def dotted(keys: Iterable[Key]) -> str:
    """A key path as it appears in a message, such as `canon[2].since`."""
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key[:80]}" for key in keys).removeprefix(".")


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())
