"""The command-line form of the options of every verb that calls a chat model."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any

from typer import Option

from readerloop.core.chat.options import ModelOptions

_OPTIONS = {
    "base_url": Annotated[str | None, Option(metavar="URL", help="An OpenAI-compatible chat server.")],
    "model": Annotated[str | None, Option(metavar="NAME", help="The model on that server.")],
    "max_tokens": Annotated[int | None, Option(metavar="N", min=1, help="The cap on each reply.")],
    "token_field": Annotated[str | None, Option(metavar="NAME", help="max_tokens or max_completion_tokens.")],
    "body": Annotated[list[str] | None, Option(metavar="KEY=JSON", help="Add a field to each request.")],
    "timeout": Annotated[float | None, Option(metavar="SECONDS", help="How long to wait for each reply.")],
}


def with_model_options(verb: Callable[..., None]) -> Callable[..., None]:
    """The verb with each field of `ModelOptions` as an option. It gets them as one, in its keyword `model`."""
    shared = [Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=kind) for name, kind in _OPTIONS.items()]
    own = [each for each in signature(verb).parameters.values() if each.name != "model"]
    parameters = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in (*own, *shared)]

    @wraps(verb)
    def run(**options: Any) -> None:
        model = ModelOptions(**{name: options.pop(name) for name in _OPTIONS})
        verb(**options, model=model)

    run.__signature__ = signature(verb).replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
