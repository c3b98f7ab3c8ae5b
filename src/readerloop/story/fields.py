"""The types of a story file's values, for pydantic. They take what authors write, and null counts as absent."""

import math
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import fields, is_dataclass
from numbers import Real
from typing import Annotated, Any, Literal

from pydantic import (
    BeforeValidator,
    Field,
    GetPydanticSchema,
    PlainValidator,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from readerloop.core.errors import shown
from readerloop.core.files.validation import FieldError, is_blank, wrong
from readerloop.core.records import MAX_CHAPTER, MAX_ID_LENGTH

MAX_ITEMS = 200_000

_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,30}(?:\.[0-9]*)?|\.[0-9]+|0,[0-9]+|[0-9],[0-9]{1,2})(?:[eE][-+]?[0-9]{1,3})?")


def _mend(mend: str) -> WrapValidator:
    """Says this in place of pydantic's own words."""

    def validate(value: object, handler: ValidatorFunctionWrapHandler) -> Any:
        try:
            return handler(value)
        except ValidationError:
            raise ValueError(mend) from None

    return WrapValidator(validate)


def _text(value: object) -> str:
    if is_blank(value):
        raise ValueError("Add it")
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, Real):
        return str(value).lower()
    raise ValueError("It should be text" + ("; quote text that holds a colon" if isinstance(value, Mapping) else ""))


def _number(value: object) -> object:
    """Also from text, with a decimal point or comma. Anything else is NaN, which no range holds."""
    if isinstance(value, str) and _NUMBER.fullmatch(value.strip()):
        return float(value.replace(",", "."))
    return value if isinstance(value, Real) and not isinstance(value, bool) else math.nan


def _scalar(value: object) -> object:
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError("Use a finite number, or text")
    return value if isinstance(value, int | float) else _text(value)


Text = Annotated[str, PlainValidator(_text, json_schema_input_type=str | float)]
_Identifier = Annotated[str, Field(max_length=MAX_ID_LENGTH, pattern=r"^[^\x00-\x1f\x7f]+$")]
Name = Annotated[
    _Identifier,
    _mend(f"A name has at most {MAX_ID_LENGTH} characters, and no line breaks or control codes"),
    BeforeValidator(_text, json_schema_input_type=_Identifier | float),
]
"""Text that feedback and plans can refer to."""
Scalar = Annotated[str | int | float | bool, PlainValidator(_scalar, json_schema_input_type=str | float | bool)]
Unit = Annotated[float, Field(ge=0, le=1), BeforeValidator(_number), _mend("Use a number from 0 to 1")]
Whole = Annotated[
    int, Field(ge=0, le=MAX_CHAPTER), BeforeValidator(_number), _mend(f"Use a whole number from 0 to {MAX_CHAPTER:,}")
]
Ordinal = Annotated[
    int, Field(ge=1, le=MAX_CHAPTER), BeforeValidator(_number), _mend(f"Use a whole number from 1 to {MAX_CHAPTER:,}")
]


def read_as(written: Any) -> GetPydanticSchema:
    """Validates a field as the type `written`, where its annotation says what comes out."""
    return GetPydanticSchema(lambda _, handler: handler.generate_schema(written))


def as_list(value: Any) -> list[Any]:
    """A lone value stands for a list of one."""
    if isinstance(value, list | tuple):
        return list(value)
    return [] if is_blank(value) or value == {} else [value]


def listed(
    item: Any,
    limit: int = MAX_ITEMS,
    *,
    terms: bool = False,
    name_of: Callable[[Any], str] | None = None,
    skip: Callable[[Any], bool] = is_blank,
) -> GetPydanticSchema:
    """A list, less the items to `skip`. They keep their places until the end, so that an error has the file's index.

    `terms` are names or words: run together as one text, they would silently match nothing. No two items may have one
    `name_of`.
    """

    def validate(value: object, handler: ValidatorFunctionWrapHandler) -> list[Any]:
        if terms and isinstance(value, str) and "," in value:
            raise ValueError("Put a list in brackets, as in [one, two], and quote an item that holds a comma")
        read = handler([None if skip(each) else each for each in as_list(value)])
        kept = {index: each for index, each in enumerate(read) if each is not None}
        if name_of:
            refuse_repeats({index: name_of(each) for index, each in kept.items()})
        return list(kept.values())

    bounds = Field(max_length=limit, fail_fast=True)
    written = Annotated[list[item | Literal[""] | None], bounds] | item
    return read_as(Annotated[list[item | None], bounds, WrapValidator(validate, json_schema_input_type=written)])


def refuse_repeats(names: Mapping[Any, str]) -> None:
    """`names` has each name under the key or index where it stands."""
    seen = set()
    for key, name in names.items():
        if name.casefold() in seen:
            raise FieldError(f"repeats the name {shown(name)}", "Rename one, or remove it", key)
        seen.add(name.casefold())


def unpacked(value: Any) -> Any:
    """A part of another story, as the mapping that it was read from."""
    return {field.name: getattr(value, field.name) for field in fields(value)} if is_dataclass(value) else value


def as_mapping(value: Any) -> Mapping[Any, Any]:
    value = unpacked(value)
    if not isinstance(value, Mapping):
        if is_blank(value) or value == []:
            return {}
        raise wrong(value, "It should be a mapping of keys to values")
    for key, member in value.items():
        if member is None and str(key).isdigit():  # YAML reads {pace: 0,5} as two members
            raise FieldError(f"has a stray {shown(key)} after a comma", "Write decimals with a point, as in 0.5")
    return value


def members(value: Any, known: Collection[str]) -> dict[str, Any]:
    """The values of the `known` keys, which may be in any letter case."""
    found = {}
    for key, member in as_mapping(value).items():
        word = str(key).strip().lower()
        if word in found:
            raise FieldError("is given twice", "Keep one", str(key))
        if word in known:
            found[word] = member
    return {word: member for word, member in found.items() if not is_blank(member)}


def keys_of(part: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(part))


def keyed(part: type, *, lone: tuple[str, Any] | None = None, needs: Mapping[str, str] | None = None) -> Any:
    """Reads a mapping into the dataclass `part`.

    `lone` is the key that a value standing alone is taken for, and its type. `needs` has the mend for each key that
    must be there.
    """
    known = keys_of(part)

    def validate(value: object) -> dict[str, Any]:
        value = unpacked(value)
        given = members({lone[0]: value} if lone and not isinstance(value, Mapping) else value, known)
        for key, mend in (needs or {}).items():
            if key not in given:
                raise wrong(None, mend, key)
        return given

    return BeforeValidator(validate, json_schema_input_type=part | lone[1] if lone else part)


def facts(item: Any) -> GetPydanticSchema:
    """A mapping whose keys the author chooses, each to one `item` or to a list of them."""

    def present(value: object) -> dict[Any, Any]:
        return {key: member for key, member in as_mapping(value).items() if not is_blank(member)}

    def one_or_many(value: object, handler: ValidatorFunctionWrapHandler) -> Any:
        return handler(value) if isinstance(value, list | tuple) else handler([value])[0]

    values = Annotated[list[item], listed(item), WrapValidator(one_or_many)] | None
    return read_as(Annotated[dict[Name, values], Field(max_length=MAX_ITEMS), BeforeValidator(present)])
