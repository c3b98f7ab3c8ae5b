"""`readerloop continuity`."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from readerloop.cli.model_options import ModelOptions, with_model_options
from readerloop.cli.output import ForceOption, Format, FormatOption, OutOption, finish


@with_model_options
def continuity(
    chapters: Annotated[list[str], Argument(metavar="CHAPTER...", help="Text or Markdown files, or folders.")],
    story: Annotated[str, Option(metavar="FILE", help="The story file.")],
    nli: Annotated[bool, Option("--nli", help="Add warnings from a local inference model.")] = False,
    nli_model: Annotated[str | None, Option(metavar="NAME|DIR", help="Another model for --nli.")] = None,
    cache: Annotated[Path | None, Option(metavar="DIR", help="Models' answers. Default: your cache folder.")] = None,
    no_cache: Annotated[bool, Option("--no-cache", help="Keep no answers.")] = False,
    fail_on_warning: Annotated[bool, Option("--fail-on-warning", help="Treat warnings as errors.")] = False,
    out: OutOption = None,
    force: ForceOption = False,
    form: FormatOption = Format.TEXT,
    *,
    model: ModelOptions,
) -> None:
    """Find where chapters break the story, and quote both sides.

    With --base-url and --model, a chat model adds warnings.
    """
    from readerloop.checks.prose.gate import Models, check_files
    from readerloop.core.chat import Chat
    from readerloop.core.files.outputs import claim_run
    from readerloop.report.run_folder import save_run
    from readerloop.story import load_story

    keywords = model.chat_keywords()
    if out:
        claim_run(out, "continuity", force=force, inputs=[story, *chapters])
    loaded = load_story(story)
    cache = cache or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "readerloop"
    with ExitStack() as stack:
        chat = stack.enter_context(Chat(**keywords)) if keywords else None
        models = Models(nli or bool(nli_model), nli_model, chat, None if no_cache else cache)
        result = check_files(loaded, chapters, models, fail_on_warning=fail_on_warning)
    if out:
        save_run(result, out)
    finish(result, form)
