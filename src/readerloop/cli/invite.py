"""`readerloop invite`."""

import sys
from contextlib import closing
from typing import Annotated

from typer import Option

from readerloop.core.errors import InputError, needs_extra, shown

_SEATS, _LONGEST_LABEL = 1, 200


def invite(
    story: Annotated[str, Option(metavar="FILE", help="The story file.")],
    store: Annotated[str, Option(metavar="URL", help="The store that `serve` uses.")] = "readers.db",
    seats: Annotated[
        int | None, Option(metavar="N", min=1, max=1_000_000, help=f"How many may join by it.  [default: {_SEATS}]")
    ] = None,
    label: Annotated[str | None, Option(metavar="TEXT", help="A note for yourself. Readers never see it.")] = None,
    url: Annotated[str, Option("--url", metavar="URL", help="Where readers reach the page.")] = "http://127.0.0.1:8000",
    listing: Annotated[bool, Option("--list", help="List the story's invitations.")] = False,
    revoke: Annotated[str | None, Option(metavar="LINK", help="Let nobody else join by this link.")] = None,
) -> None:
    """Make a link that lets people into the reading page of `serve --read`."""
    from readerloop.core.text import printable
    from readerloop.engine.stores import open_store
    from readerloop.story import load_story

    with needs_extra("serve", "readerloop invite"):
        from readerloop.engine.stores.invitations import Invitations
        from readerloop.service.reading.settings import public_origin

    jobs = [listing, revoke is not None, seats is not None or label is not None]
    if sum(jobs) > 1:
        raise InputError("--list, --revoke and making a link are three jobs", mend="Ask for one at a time")
    if label and (len(label) > _LONGEST_LABEL or not label.isprintable()):
        raise InputError(f"the label is {shown(label)}", mend=f"Use one line of at most {_LONGEST_LABEL} characters")
    origin = public_origin(url, "--url")
    with closing(open_store(store, load_story(story), create=not any(jobs[:2]))) as opened:
        invitations = Invitations(opened)
        if listing:
            listed = invitations.listed()
            for each in listed:
                state = f"{each.taken} of {each.seats} seats taken{', revoked' if each.revoked else ''}"
                print(f"{each.link(origin)}  {state}  {printable(each.label or '')}".rstrip())
            if not listed:
                print("This story has no invitations.", file=sys.stderr)
        elif revoke is None:
            made = invitations.make(seats or _SEATS, label)
            print(made.link(origin))
            print(f"It has {made.seats} {'seat' if made.seats == 1 else 'seats'}.", file=sys.stderr)
        elif invitations.revoke(revoke.strip().rpartition("/")[2]):
            print("Revoked. Those who have joined by it go on reading.", file=sys.stderr)
        else:
            raise InputError(f"this story has no invitation {shown(revoke)}", mend="Copy a link from --list")
