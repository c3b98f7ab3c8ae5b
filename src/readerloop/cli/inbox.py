"""`readerloop inbox`."""

import json
import sys
from typing import Annotated

from typer import Option

from readerloop.cli.output import ListingOption, is_json


def inbox(
    story: Annotated[str, Option(metavar="FILE", help="The story file.")],
    store: Annotated[str, Option(metavar="URL", help="The readers' feedback.")] = "readers.db",
    listing: ListingOption = "text",
) -> None:
    """List the errors that readers have reported, by chapter."""
    from readerloop.engine import Engine
    from readerloop.engine.stores import open_store
    from readerloop.report.receipts import inbox_text
    from readerloop.report.terminal import Terminal
    from readerloop.story import load_story

    as_json = is_json(listing)
    open_store(store, create=False).close()  # a mistyped file would be made, and pass for one with no reports
    with Engine(load_story(story), store) as engine:
        reports = engine.reports()
    if as_json:
        print(json.dumps({"format_version": 1, "reports": [each.model_dump() for each in reports]}, indent=1))
    else:
        sys.stdout.write(inbox_text(reports, Terminal.detect()))
