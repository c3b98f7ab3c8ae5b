"""Kill the server at random moments while readers write and comment, and look for what is lost or half kept.

python benchmarks/serve_kills.py [--kills 50] [--store URL]

It is the process that dies, by SIGKILL. The machine and the database stay up.
"""

import argparse
import random
import re
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from http.client import HTTPException
from itertools import count
from threading import Event
from typing import Any

from stand_in_serving import Client, StandInModel, draft, make_story, serving

_READERS = 6
_LONGEST_LIFE = 0.5


@dataclass
class Visit:
    """What one reader was told before a kill."""

    reader: str
    chapters: list[dict[str, Any]] = field(default_factory=list)
    events: list[str] = field(default_factory=list)
    was_writing: bool = False

    def play(self, port: int, served: Event) -> None:
        with closing(Client(port)) as client, suppress(OSError, HTTPException):
            for chapter in count(1):
                self.was_writing = True
                self.chapters.append(client.call("write", reader=self.reader, chapter=chapter))
                self.was_writing = False
                served.set()
                for event_id in (f"e{chapter}-{part}" for part in range(4)):
                    client.call("observe", event_id=event_id, reader=self.reader, chapter=chapter, rating=4)
                    self.events.append(event_id)


def is_whole(chapter: dict[str, Any]) -> bool:
    call = re.search(r"call (\d+)", chapter["text"])
    return bool(call and chapter["text"] == draft(int(call[1])) and chapter["plan"]["prompt"])


def faults(client: Client, visits: list[Visit]) -> dict[str, int]:
    events = chapters = halves = 0
    for visit in visits:
        export = client.call("export", reader=visit.reader)
        events += len(set(visit.events) - {each["feedback"]["event_id"] for each in export["events"]})
        chapters += sum(
            client.call("chapter", reader=visit.reader, chapter=each["chapter"]) != each for each in visit.chapters
        )
        halves += sum(not is_whole(each) for each in export["chapters"])
    return {"acknowledged events lost": events, "acknowledged chapters lost": chapters, "half chapters": halves}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--store", default="readers.db", help="an empty store")
    parser.add_argument("--no-rewrite", action="store_true", help="do not wait for leases and write what was cut off")
    options, model, chance = parser.parse_args(), StandInModel(0.01), random.Random(0)
    visits: list[Visit] = []
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(_READERS) as pool:
        make_story(folder)
        for kill in range(options.kills):
            visits += [Visit(f"reader-{kill}-{number}") for number in range(_READERS)]
            with serving(folder, model, "--store", options.store) as port:
                served = Event()
                playing = [pool.submit(visit.play, port, served) for visit in visits[-_READERS:]]
                assert served.wait(60), "no chapter was written"
                time.sleep(chance.uniform(0, _LONGEST_LIFE))
            for each in playing:
                each.result()
        cut_off = [visit for visit in visits if visit.was_writing]
        with serving(folder, model, "--store", options.store) as port, closing(Client(port)) as client:
            found = faults(client, visits)
            if not options.no_rewrite:
                again = (client.call("write", reader=each.reader, chapter=len(each.chapters) + 1) for each in cut_off)
                found["cut-off chapters that could not be written whole"] = sum(not is_whole(each) for each in again)
    events, chapters = sum(len(each.events) for each in visits), sum(len(each.chapters) for each in visits)
    print(f"{options.kills} kills cut off {len(cut_off)} writes and {len(visits) - len(cut_off)} observes")
    print(f"acknowledged: {events:,} events and {chapters:,} chapters")
    for name, number in found.items():
        print(f"{name}: {number}")
    sys.exit(any(found.values()))


if __name__ == "__main__":
    main()
