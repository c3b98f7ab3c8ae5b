"""What a command is given as its log: a file of views, or a store."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from readerloop.core.errors import InputError, needs_extra
from readerloop.engine.stores.recognition import is_store
from readerloop.logs.log import ViewLog
from readerloop.logs.reading import read_log
from readerloop.logs.stored import feedback_log, tables_of, trial_log
from readerloop.story import Story


def read_source(
    verb: Literal["score", "train", "fit"],
    source: str,
    columns: Sequence[str] = (),
    *,
    table: str | None = None,
    view_events: Sequence[str] = (),
    story: Story | str | None = None,
) -> ViewLog:
    """`story` chooses among those of a store."""
    comments = verb == "train"
    if not is_store(source) or (table and Path(source).is_file()):
        if verb == "score" and story is not None:
            mend = "Leave it out. A log's books are told apart by its column book"
            raise InputError("--story chooses among the stories of a store, and this is a log", path=source, mend=mend)
        return read_log(source, columns, table=table, view_events=view_events, comments=comments)
    if columns or table or view_events:
        raise InputError("--column, --table and --view-event are for logs, and this is a store", mend="Leave them out")
    with needs_extra("store", "reading a store"):
        from readerloop.engine.stores.snapshot import snapshot
    with snapshot(source, story) as taken:
        tables = tables_of(taken, comments=comments)
    return trial_log(tables) if verb == "score" else feedback_log(tables, first=0 if comments else 1)
