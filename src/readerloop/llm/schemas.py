"""Asking for JSON of a given shape, and checking that it came: servers ignore parts of a schema without a word."""

import json
from collections.abc import Mapping
from typing import Any

from readerloop.files import extract_json
from readerloop.llm.completions import answer_in
from readerloop.llm.failures import ChatError, Failure, quoted
from readerloop.records.errors import InputError, needs_extra

_BETTER_MODEL = "Try again, or use a model and a server that follow JSON schemas"


class Schema:
    """A JSON Schema for a model's reply."""

    def __init__(self, schema: Mapping[str, Any]) -> None:
        with needs_extra("chat", "Asking a chat model for JSON"):
            from jsonschema import Draft202012Validator, SchemaError
            from referencing import Registry
        try:
            Draft202012Validator.check_schema(dict(schema))
        except SchemaError as error:
            raise InputError(f"the schema is not valid: {error.message}", mend="Give a JSON Schema") from None
        self._schema = dict(schema)
        self._validator = Draft202012Validator(self._schema, registry=Registry())  # fetches no remote references

    @property
    def response_format(self) -> dict[str, Any]:
        """The nested form, which is the only one that every server reads."""
        named = {"name": "reply", "schema": self._schema, "strict": _is_closed(self._schema)}
        return {"type": "json_schema", "json_schema": named}

    def value_in(self, content: str) -> Any:
        """The value in a reply, if it fits. JSON that is cut off is never completed."""
        try:
            value = extract_json(content)
        except InputError as error:
            answer_in(content)  # an empty reply or a refusal is a failure of its own kind
            kind = Failure.CUT_OFF if "cut off" in error.cause else Failure.BAD_JSON
            raise ChatError(kind, f"the model's JSON cannot be read: {error.cause}", _BETTER_MODEL) from None
        try:
            json.dumps(value, allow_nan=False)
        except ValueError:
            raise ChatError(Failure.BAD_JSON, "the model's JSON holds NaN or infinity", _BETTER_MODEL) from None
        for problem in self._validator.iter_errors(value):
            cause = f"the model's JSON does not fit the schema: {quoted(f'{problem.json_path}: {problem.message}')}"
            raise ChatError(Failure.BAD_JSON, cause, _BETTER_MODEL)
        return value


def _is_closed(node: object) -> bool:
    """Whether every object requires all of its fields and allows no others, as OpenAI's strict mode demands."""
    if isinstance(node, list):
        return all(map(_is_closed, node))
    if not isinstance(node, dict):
        return True
    kind = node.get("type")
    if kind == "object" or (isinstance(kind, list) and "object" in kind):
        all_required = set(node.get("required", ())) == set(node.get("properties", ()))
        if not all_required or node.get("additionalProperties") is not False:
            return False
    return all(map(_is_closed, node.values()))
