import pytest
from pydantic import BaseModel, Field, ValidationError, field_validator

from readerloop.core.files import parse_documents
from readerloop.core.files.validation import FieldError, placed_error


class Scene(BaseModel):
    words: int


class Book(BaseModel):
    scenes: list[Scene] = Field(max_length=2)

    @field_validator("scenes")
    @classmethod
    def _differ(cls, scenes):
        if scenes[0] == scenes[1]:
            raise FieldError("repeats the first", "Remove it", 1)
        return scenes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("scenes:\n- words: 1\n- words: many", "a.yaml:3: scenes[1].words is 'many'. It should be a valid integer"),
        ("scenes:\n- words: 1\n- title: Two", "a.yaml:3: scenes[1].words is missing. Add it."),
        ("scenes:\n- words: 1\n- words: 1", "a.yaml:3: scenes[1] repeats the first. Remove it."),
        ("scenes: [{words: 1}, {words: 2}, {words: 3}]", "a.yaml:1: scenes has 3 items. The limit is 2."),
        ("- 1", "a.yaml:1: the book is [1]."),
    ],
)
def test_an_error_has_the_file_line_place_and_mend(text, message):
    (document,) = parse_documents(text, "a.yaml")
    with pytest.raises(ValidationError) as caught:
        Book.model_validate(document.data)
    assert str(placed_error(caught.value, document, "the book")).startswith(message)
