"""`readerloop serve`."""

import os
import sys
from typing import Annotated

import typer

from readerloop.cli.model_options import with_model_options
from readerloop.cli.train import PriorOption
from readerloop.core.chat.options import ModelOptions
from readerloop.core.errors import InputError, needs_extra

DEFAULT_STORE = "sqlite:///readers.db"


@with_model_options
def serve(
    story: Annotated[str | None, typer.Option(metavar="FILE", help="The story file. Optional in a sandbox.")] = None,
    store: Annotated[
        str | None, typer.Option(metavar="URL", help=f"SQLite or PostgreSQL.  [default: {DEFAULT_STORE}]")
    ] = None,
    host: Annotated[str, typer.Option(metavar="H", help="Any but loopback needs READERLOOP_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8000,
    sandbox: Annotated[
        bool, typer.Option("--sandbox", help="Keep readers in memory only, and offer /v1/reset and /v1/train.")
    ] = False,
    workers: Annotated[int, typer.Option(metavar="N", min=1, max=64, help="Processes that share the store.")] = 1,
    prior: PriorOption = None,
    *,
    model: ModelOptions,
) -> None:
    """Serve the engine over HTTP.

    With --base-url and --model, a chat model reads the comments.

    GET /openapi.json describes the routes. If READERLOOP_TOKEN is set, callers must send it as a bearer token.
    """
    from readerloop.engine.training.prior_file import load_prior
    from readerloop.story import Story, load_story

    store_url, chat, token = _store(store, sandbox, workers), model.chat_keywords(), _token()
    if story is None and not sandbox:
        raise InputError("--story is missing", mend="Give the story file; `readerloop init` writes an example")
    told = Story() if story is None else load_story(story)
    trained = None if prior is None else load_prior(prior, told)
    with needs_extra("serve", "readerloop serve"):
        from readerloop.service import ServiceSettings, run

    def announce(url: str) -> None:
        access = "with a token" if token else "no token"
        print(f"Listening on {url} ({'sandbox, ' if sandbox else ''}{access}). Ctrl-C stops it.", file=sys.stderr)

    settings = ServiceSettings(story=told.to_dict(), store=store_url, token=token, chat=chat, prior=trained)
    run(settings, host, port, workers, announce)


def _store(store: str | None, sandbox: bool, workers: int) -> str | None:
    if not sandbox:
        return DEFAULT_STORE if store is None else store
    if store is not None:
        raise InputError("--sandbox lets any caller drop every reader, so it takes no --store", mend="Leave one out")
    if workers > 1:
        raise InputError("--sandbox keeps readers in the memory of one process", mend="Leave out --workers")
    return None


def _token() -> str | None:
    token = os.environ.get("READERLOOP_TOKEN", "").strip()
    if not (token.isascii() and token.isprintable()):
        raise InputError("READERLOOP_TOKEN has characters that a header cannot carry", mend="Use printable ASCII")
    return token or None
