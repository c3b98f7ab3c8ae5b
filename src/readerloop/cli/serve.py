"""`readerloop serve`."""

import os
import sys
from typing import Annotated, Any

import typer

from readerloop.cli.model_options import with_model_options
from readerloop.core.chat.options import ModelOptions
from readerloop.core.errors import InputError, needs_extra

DEFAULT_STORE = "sqlite:///readers.db"


@with_model_options
def serve(
    story: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="A story file. Repeatable. Optional in a sandbox.")
    ] = None,
    store: Annotated[
        str | None, typer.Option(metavar="URL", help=f"SQLite or PostgreSQL.  [default: {DEFAULT_STORE}]")
    ] = None,
    host: Annotated[str, typer.Option(metavar="H", help="Any but loopback needs READERLOOP_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8000,
    sandbox: Annotated[
        bool, typer.Option("--sandbox", help="Keep readers in memory only, and offer /v1/reset and /v1/train.")
    ] = False,
    workers: Annotated[int, typer.Option(metavar="N", min=1, max=64, help="Processes that share the store.")] = 1,
    prior: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Start readers from this file of `train`. One a story.")
    ] = None,
    holdout: Annotated[
        float | None, typer.Option(metavar="SHARE", help="The share of new readers whose story is not adapted.")
    ] = None,
    words: Annotated[int, typer.Option(metavar="N", help="About how long a chapter is.")] = 700,
    window: Annotated[int | None, typer.Option(metavar="N", help="The chat server's context, in tokens.")] = None,
    concurrency: Annotated[
        int, typer.Option(metavar="N", min=1, max=256, help="Chapters that each worker writes at a time.")
    ] = 4,
    read: Annotated[bool, typer.Option("--read", help="Serve the reading page.")] = False,
    reader_cap: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Chapters a day for one reader of the page.  [default: 20]")
    ] = None,
    daily_cap: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Chapters a day for all its readers.  [default: 500]")
    ] = None,
    public_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Where readers reach the page. Needs READERLOOP_TOKEN.")
    ] = None,
    *,
    model: ModelOptions,
) -> None:
    """Serve the engine over HTTP.

    With --base-url and --model, a chat model reads the comments and writes chapters.

    GET /openapi.json describes the routes. If READERLOOP_TOKEN is set, callers must send it as a bearer token.
    """
    from readerloop.story import Story, load_story

    store_url, chat, token = _store(store, sandbox, workers), model.chat_keywords(), _token()
    if not story and not sandbox:
        raise InputError("--story is missing", mend="Give the story file; `readerloop init` writes an example")
    page: dict[str, Any] = {"reader_cap": reader_cap, "daily_cap": daily_cap, "public_url": public_url}
    page = {name: value for name, value in page.items() if value is not None}
    _check_page(read, page, sandbox=sandbox, has_model=bool(chat), has_token=bool(token))
    stories = [load_story(path) for path in story] if story else [Story()]
    with needs_extra("serve", "readerloop serve"):
        from readerloop.service import ServiceSettings, run
        from readerloop.service.reading.settings import ReadingSettings, public_origin
        from readerloop.service.stories import served_stories

    def announce(url: str, lines: list[str]) -> None:
        access = "with a token" if token else "no token"
        listening = f"Listening on {url} ({'sandbox, ' if sandbox else ''}{access}). Ctrl-C stops it."
        print("\n".join([listening, *lines]), file=sys.stderr)

    if public_url is not None:
        page["public_url"] = public_origin(public_url)
    settings = ServiceSettings(
        stories=served_stories(stories, prior or ()),
        store=store_url,
        token=token,
        chat=chat,
        concurrency=concurrency,
        holdout=holdout,
        words=words,
        window=window,
        reading=ReadingSettings(**page) if read else None,
    )
    run(settings, host, port, workers, announce)


def _check_page(read: bool, options: dict[str, Any], *, sandbox: bool, has_model: bool, has_token: bool) -> None:
    if options and not read:
        option = next(iter(options)).replace("_", "-")
        raise InputError(f"--{option} is an option of the reading page", mend="Add --read, or leave it out")
    if read and sandbox:
        raise InputError("--read keeps its readers in a store, and --sandbox has none", mend="Leave out --sandbox")
    if read and not has_model:
        raise InputError("--read needs a chat model to write the chapters", mend="Give --base-url and --model")
    if "public_url" in options and not has_token:
        cause = "whoever reaches --public-url could read and erase your readers through the API"
        raise InputError(cause, mend="Set READERLOOP_TOKEN to a long random secret")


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
