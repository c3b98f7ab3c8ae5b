"""What all records share: they are frozen, and a bad field raises `InputError`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from readerloop.records.errors import InputError, shown, unknown_name

Unit = Annotated[float, Field(ge=0, le=1)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    if not TYPE_CHECKING:  # type checkers keep the signature that pydantic derives from the fields

        def __init__(self, /, **fields: Any) -> None:
            try:
                super().__init__(**fields)
            except ValidationError as error:
                raise input_error(error, type(self).__name__, type(self).model_fields) from None

        # Tells pydantic to validate nested records itself, so that an error keeps its full place.
        __init__.__pydantic_base_init__ = True

    @classmethod
    def parse(cls, data: object) -> Self:
        """Build the record from a mapping, or from any object with its attributes."""
        try:
            return cls.model_validate(data, from_attributes=True)
        except ValidationError as error:
            raise input_error(error, cls.__name__, cls.model_fields) from None


def input_error(error: ValidationError, record: str, fields: Iterable[str] = ()) -> InputError:
    """The most telling problem that pydantic found, in this project's words."""
    problems = error.errors(include_url=False)
    problem = next((p for p in problems if p["type"] == "extra_forbidden"), problems[0])  # a typo explains a gap
    place = ".".join([record, *(str(key)[:80] for key in problem["loc"])])
    if problem["type"] == "missing":
        return InputError(f"{place} is missing", mend="Add it")
    if problem["type"] == "extra_forbidden":
        if len(problem["loc"]) == 1:
            return unknown_name(f"{record} field", problem["loc"][0], fields)
        return InputError(f"{place} is not a known field", mend="Remove it or mend its spelling")
    if problem["type"] == "string_unicode":
        return InputError(f"{place} holds half of a character, as from a cut-off emoji", mend="Send whole characters")
    if problem["type"] == "union_tag_invalid":
        about = problem["ctx"]
        key, known = about["discriminator"].strip("'"), about["expected_tags"].replace("'", "").split(", ")
        return unknown_name(f"{place}.{key}", about["tag"], known)
    mend = problem["msg"].removeprefix("Value error, ").replace("Input should", "It should")
    return InputError(f"{place} is {shown(problem['input'])}", mend=mend)
