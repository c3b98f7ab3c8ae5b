"""The options that name a chat model, which every verb that calls one shares."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from readerloop.core.errors import InputError, shown


@dataclass(frozen=True)
class ModelOptions:
    base_url: str | None = None
    model: str | None = None
    max_tokens: int | None = None
    token_field: str | None = None
    body: Mapping[str, Any] | Sequence[str] | None = None
    """Fields to add to each request, as a mapping or as texts of the form KEY=JSON."""
    timeout: float | None = None

    def chat_keywords(self) -> dict[str, Any] | None:
        """What `Chat` is built from, or `None` if no option was given."""
        given = {name: value for name, value in vars(self).items() if value not in (None, [], {})}
        if not given:
            return None
        if not (self.base_url and self.model):
            option = f"--{next(iter(given)).replace('_', '-')}"
            cause = f"{option} is given, and a chat model needs both its server and its name"
            raise InputError(cause, mend="Give --base-url and --model")
        given.pop("body", None)
        return given | {"extra_body": self.added_fields()}

    def added_fields(self) -> dict[str, Any]:
        return dict(self.body) if isinstance(self.body, Mapping) else dict(map(_body_field, self.body or []))


def _body_field(option: str) -> tuple[str, Any]:
    key, _, value = option.partition("=")
    try:
        if key.strip():
            return key.strip(), json.loads(value)
    except (ValueError, RecursionError):
        pass
    mend = """Write KEY=JSON, such as temperature=0.8 or 'reasoning_effort="low"'"""
    raise InputError(f"--body {shown(key)} is not a key with a JSON value", mend=mend)
