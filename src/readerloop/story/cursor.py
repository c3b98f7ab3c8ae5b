"""A value in a story file together with its place, so that every complaint can point at it."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, is_dataclass
from numbers import Real
from typing import Any

from readerloop.core.errors import InputError, nearest, shown
from readerloop.core.files import Document
from readerloop.core.records import MAX_CHAPTER, MAX_ID_LENGTH
from readerloop.core.results import Finding

KeyPath = tuple[str | int, ...]

_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,30}(?:\.[0-9]*)?|\.[0-9]+|0,[0-9]+|[0-9],[0-9]{1,2})(?:[eE][-+]?[0-9]{1,3})?")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_MAX_WARNINGS = 100


@dataclass(slots=True)
class Cursor:
    """A value, its key path, and the warnings gathered so far. A null value counts as absent."""

    value: Any
    keys: KeyPath
    document: Document
    warnings: list[Finding]

    def __post_init__(self) -> None:
        if is_dataclass(self.value):  # a part of another story
            self.value = {field.name: getattr(self.value, field.name) for field in fields(self.value)}

    def child(self, key: str | int, value: Any = None) -> "Cursor":
        return Cursor(value, (*self.keys, key), self.document, self.warnings)

    @property
    def place(self) -> str:
        steps = (f"[{key}]" if isinstance(key, int) else f".{key[:80]}" for key in self.keys)
        return "".join(steps).removeprefix(".") or "the story"

    @property
    def is_blank(self) -> bool:
        return self.value is None or (isinstance(self.value, str) and not self.value.strip())

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.value, Mapping)

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list | tuple)

    def error(self, problem: str, mend: str) -> InputError:
        line = self.document.line_of(*self.keys)
        return InputError(f"{self.place} {problem}", path=self.document.path, line=line, mend=mend)

    def wrong(self, mend: str) -> InputError:
        return self.error("is missing" if self.is_blank else f"is {shown(self.value)}", mend)

    def warn(self, rule: str, problem: str, **evidence: str) -> None:
        if len(self.warnings) < _MAX_WARNINGS:
            path, line = self.document.path, self.document.line_of(*self.keys)
            message = f"{self.place} {problem}"
            self.warnings.append(
                Finding(
                    subject=path or "story",
                    rule=rule,
                    severity="warning",
                    message=message,
                    path=path,
                    line=line,
                    evidence=evidence,
                )
            )

    def text(self) -> str | None:
        if self.is_blank:
            return None
        if isinstance(self.value, str):
            return self.value.strip()
        if isinstance(self.value, Real):
            return str(self.value).lower()
        raise self.wrong("It should be text; quote text that holds a colon" if self.is_mapping else "It should be text")

    def required_text(self) -> str:
        text = self.text()
        if text is None:
            raise self.wrong("Add it")
        return text

    def name(self) -> str:
        """Text that feedback and plans can refer to."""
        name = self.required_text()
        if len(name) > MAX_ID_LENGTH or _CONTROL.search(name):
            raise self.wrong(f"A name has at most {MAX_ID_LENGTH} characters, and no line breaks or control codes")
        return name

    def unit(self) -> float | None:
        return self._number(0, 1, "Use a number from 0 to 1")

    def whole(self, lowest: int = 0) -> int | None:
        mend = f"Use a whole number from {lowest} to {MAX_CHAPTER:,}"
        number = self._number(lowest, MAX_CHAPTER, mend)
        if number is not None and not number.is_integer():
            raise self.wrong(mend)
        return None if number is None else int(number)

    def _number(self, lowest: int, highest: int, mend: str) -> float | None:
        if self.is_blank:
            return None
        number: Any = self.value
        if isinstance(number, str):
            number = float(number.replace(",", ".")) if _NUMBER.fullmatch(number.strip()) else math.nan
        if isinstance(number, bool) or not isinstance(number, Real) or not lowest <= number <= highest:  # type: ignore[operator]
            raise self.wrong(mend)
        return float(number)

    def items(self, limit: int) -> list["Cursor"]:
        """The items that are not blank. A lone value stands for a list of one."""
        if not self.is_list:
            return [] if self.is_blank or self.value == {} else [self]
        self._check_length(limit)
        return [item for index, value in enumerate(self.value) if not (item := self.child(index, value)).is_blank]

    def terms(self, limit: int) -> list["Cursor"]:
        """Items that are names or words. Run together as one text, they would silently match nothing."""
        if isinstance(self.value, str) and "," in self.value:
            raise self.wrong("Put a list in brackets, as in [one, two], and quote an item that holds a comma")
        return self.items(limit)

    def texts(self, limit: int) -> list[str]:
        return [item.required_text() for item in self.terms(limit)]

    def pairs(self, limit: int) -> list[tuple[str, "Cursor"]]:
        """The members of a mapping whose keys the author chooses."""
        self._check_mapping()
        if self.is_blank or not self.value:
            return []
        self._check_length(limit)
        return [(self.child(str(key), key).name(), self.child(str(key), value)) for key, value in self.value.items()]

    def members(self, known: Collection[str]) -> dict[str, "Cursor"]:
        """A cursor for each known key, in any letter case. Other keys are ignored, with a warning for a likely typo."""
        self._check_mapping()
        found: dict[str, Cursor] = {}
        for key, value in () if self.is_blank or not self.value else self.value.items():
            member, word = self.child(str(key), value), str(key).strip().lower()
            if word not in known:
                member._warn_of_unknown(str(key), known)
            elif word in found:
                raise member.error("is given twice", "Keep one")
            else:
                found[word] = member
        return {word: found.get(word) or self.child(word) for word in known}

    def _warn_of_unknown(self, key: str, known: Collection[str]) -> None:
        if len(self.warnings) >= _MAX_WARNINGS:
            return
        guess = nearest(key, (word for word in known if abs(len(word) - len(key)) <= 2), cutoff=0.75)
        if guess:
            self.warn(
                "unknown-key", f"is not a known key, and is ignored. Did you mean {guess!r}?", key=key, nearest=guess
            )
        elif self.value is None and " " in key:
            self.warn("unknown-key", "is ignored. Inside { }, quote text that holds a comma.", key=key)

    def _check_mapping(self) -> None:
        if not self.is_mapping:
            if not self.is_blank and self.value != []:
                raise self.wrong("It should be a mapping of keys to values")
            return
        for key, value in self.value.items():
            if value is None and str(key).isdigit():  # YAML reads {pace: 0,5} as two members
                raise self.error(f"has a stray {shown(key)} after a comma", "Write decimals with a point, as in 0.5")

    def _check_length(self, limit: int) -> None:
        if len(self.value) > limit:
            raise self.error(f"has {len(self.value):,} items", f"The limit is {limit:,}")
