"""The options of every verb that calls a chat model."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any

from typer import Option

from readerloop.core.errors import InputError, shown


@dataclass(frozen=True)
class ModelOptions:
    base_url: Annotated[str | None, Option(metavar="URL", help="An OpenAI-compatible chat server.")] = None
    model: Annotated[str | None, Option(metavar="NAME", help="The model on that server.")] = None
    max_tokens: Annotated[int | None, Option(metavar="N", min=1, help="The cap on each reply.")] = None
    token_field: Annotated[str | None, Option(metavar="NAME", help="max_tokens or max_completion_tokens.")] = None
    body: Annotated[list[str] | None, Option(metavar="KEY=JSON", help="Add a field to each request.")] = None
    timeout: Annotated[float | None, Option(metavar="SECONDS", help="How long to wait for each reply.")] = None

    def chat_keywords(self) -> dict[str, Any] | None:
        """What `Chat` is built from, or `None` if no option was given."""
        given = {name: value for name, value in vars(self).items() if value not in (None, [])}
        if not given:
            return None
        if not (self.base_url and self.model):
            option = f"--{next(iter(given)).replace('_', '-')}"
            cause = f"{option} is given, and a chat model needs both its server and its name"
            raise InputError(cause, mend="Give --base-url and --model")
        given.pop("body", None)
        return given | {"extra_body": self.added_fields()}

    def added_fields(self) -> dict[str, Any]:
        return dict(map(_body_field, self.body or []))


def with_model_options(verb: Callable[..., None]) -> Callable[..., None]:
    """The verb with each field of `ModelOptions` as an option. It gets them as one, in its keyword `model`."""
    shared = signature(ModelOptions).parameters
    own = [each for each in signature(verb).parameters.values() if each.name != "model"]
    parameters = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in (*own, *shared.values())]

    @wraps(verb)
    def run(**options: Any) -> None:
        model = ModelOptions(**{name: options.pop(name) for name in shared})
        verb(**options, model=model)

    run.__signature__ = signature(verb).replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _body_field(option: str) -> tuple[str, Any]:
    key, _, value = option.partition("=")
    try:
        if key.strip():
            return key.strip(), json.loads(value)
    except (ValueError, RecursionError):
        pass
    mend = """Write KEY=JSON, such as temperature=0.8 or 'reasoning_effort="low"'"""
    raise InputError(f"--body {shown(key)} is not a key with a JSON value", mend=mend)
