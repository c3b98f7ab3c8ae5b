"""Readers' comments for a terminal: how each was read, and those that are meant for the author."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from readerloop.core.records import ReaderReport, Receipt, Wish
from readerloop.report.figures import counted
from readerloop.report.terminal import Terminal, page


def receipts_text(read: Sequence[tuple[str, Receipt]], terminal: Terminal) -> str:
    """`read` has each comment, after its place if it has one."""
    blocks = [[*terminal.prose(comment, "bold"), *_lines(receipt, terminal)] for comment, receipt in read]
    if len(read) > 1:
        kinds = Counter(wish.kind for _, receipt in read for wish in receipt.wishes)
        wishes = ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common()) or "none"
        unread = sum(receipt.unread for _, receipt in read)
        blocks.append(terminal.prose(f"{counted(len(read), 'comment')}, {unread:,} unread. Wishes: {wishes}."))
    return page(*blocks)


def inbox_text(reports: Sequence[ReaderReport], terminal: Terminal) -> str:
    blocks = [
        [
            terminal.text(f"Chapter {chapter}" if chapter else "Before the story", "bold"),
            *(line for each in group for line in terminal.prose(f"{each.reader}: {_one_line(each.text)}", lead="  - ")),
        ]
        for chapter, group in groupby(reports, lambda report: report.chapter)
    ]
    return page(*blocks, [f"{counted(len(reports), 'report')} from readers."])


def _lines(receipt: Receipt, terminal: Terminal) -> Iterator[str]:
    for wish in receipt.wishes:
        yield from terminal.prose(f"{_named(wish)}. {wish.reason}", lead=f"  {wish.status}: ")
    if receipt.unread:
        yield from terminal.prose("It seems to ask for something that was not understood.", lead="  unread: ")
    elif not receipt.wishes:
        yield "  no wish"


def _named(wish: Wish) -> str:
    about = wish.subject or wish.detail
    parts = [wish.kind, about and f"“{about}”", f"{wish.direction:+}", wish.scope and f"in {wish.scope}"]
    return " ".join(filter(None, parts)) + (f" until chapter {wish.expiry}" if wish.expiry else "")


def _one_line(text: str) -> str:
    return " ".join(text.split())
