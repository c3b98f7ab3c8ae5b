"""Comments as an author exports them: one a line, in a column of a table, or under a key in JSON."""

import csv
import io
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from readerloop.core.errors import InputError, shown
from readerloop.core.files import Document, Unreadable, read_documents, read_text
from readerloop.core.records import MAX_COMMENT_LENGTH

MAX_COMMENTS = 1_000_000
_KEYS = ("comment", "comments", "text", "body", "review", "content", "message")
_TITLE_ROWS = 10


class FiledComment(NamedTuple):
    line: int | None
    text: str


def read_comments(path: str) -> list[FiledComment]:
    """Blank ones are skipped. A file with none, or with one that cannot be read, raises `InputError`."""
    suffix = Path(path).suffix.lower()
    if suffix in (".json", ".jsonl", ".ndjson", ".yaml", ".yml"):
        found = (comment for document in read_documents([path]) for comment in _in_document(document))
    elif suffix in (".csv", ".tsv"):
        found = (comment for comment in _in_table(path))
    else:
        found = (FiledComment(*each) for each in enumerate(read_text(path).split("\n"), 1))
    comments = []
    for line, text in found:
        if len(text) > MAX_COMMENT_LENGTH:
            cause = f"this comment has over {MAX_COMMENT_LENGTH:,} characters"
            raise InputError(cause, path=path, line=line, mend="Shorten it, or split it")
        if text.strip():
            comments.append(FiledComment(line, text.strip()))
        if len(comments) > MAX_COMMENTS:
            raise InputError(f"it has over {MAX_COMMENTS:,} comments", path=path, mend="Split the file")
    if not comments:
        raise InputError("it has no comments", path=path, mend="Give one comment a line")
    return comments


def _in_document(document: Document | Unreadable) -> Iterator[FiledComment]:
    if isinstance(document, Unreadable):
        raise document.error
    data, keys = document.data, list[str | int]()
    if isinstance(data, Mapping) and isinstance(data.get("comments"), list):
        data, keys = data["comments"], ["comments"]
    for index, row in enumerate(data if isinstance(data, list) else [data]):
        line = document.line_of(*keys, index)
        if isinstance(row, Mapping) and (place := _place_of_comment(list(map(str, row)))) is not None:
            row = list(row.values())[place] or ""
        if not isinstance(row, str):
            mend = 'Give text, or an object such as {"comment": "Too slow"}'
            raise InputError(f"{shown(row)} is no comment", path=document.path, line=line, mend=mend)
        yield FiledComment(line, row)


def _in_table(path: str) -> Iterator[FiledComment]:
    text = read_text(path)
    for start, line in enumerate(text.split("\n", _TITLE_ROWS)[:_TITLE_ROWS]):
        for delimiter in sorted(",;\t|", key=line.count, reverse=True):
            header = next(csv.reader([line], delimiter=delimiter), [])
            if (place := _place_of_comment(header)) is not None:
                return _cells(path, text.split("\n", start + 1)[start + 1 :], start + 1, delimiter, header, place)
    raise InputError("it has no column of comments", path=path, mend="Head that column `comment`")


def _cells(
    path: str, body: list[str], above: int, delimiter: str, header: list[str], place: int
) -> Iterator[FiledComment]:
    rows = csv.reader(io.StringIO("".join(body)), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        for row in rows:
            if any(row[len(header) :]):
                raise csv.Error("this row has more cells than the header")
            yield FiledComment(line, "".join(row[place : place + 1]))
            line = above + rows.line_num + 1
    except csv.Error as error:
        mend = f"Put quotes around a comment that holds {delimiter!r}, and double any quotes in it"
        raise InputError(str(error), path=path, line=line, mend=mend) from None


def _place_of_comment(names: list[str]) -> int | None:
    tidy = [name.strip(' "').lower() for name in names]
    return next((tidy.index(key) for key in _KEYS if key in tidy), None)
