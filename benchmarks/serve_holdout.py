"""Whether `score` on a store covers the simulator's true uplift. Run `python benchmarks/serve_holdout.py`.

`http` drives simulated readers through `readerloop serve --holdout 0.5`, and scores its store. `coverage` repeats such
a trial many times in array form, as an app would record it and as the reading page would. The truth is the gap between
the returns of the same many readers, adapted and not, in the terms that the store can see.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import polars as pl

from readerloop import score_log
from readerloop.blocks import NONE, Flags, Floats, Layout, PlanBlock
from readerloop.core.results import Figure, Result
from readerloop.logs.score import run
from readerloop.logs.stored import StoreTables, trial_log
from readerloop.logs.survival.silence import DAY
from readerloop.methods.built_in import EngineCohort
from readerloop.methods.cohort import events_of
from readerloop.sim.draws import Draws
from readerloop.sim.readers import Readers
from readerloop.sim.scenarios import SCENARIOS
from readerloop.sim.serial import Serial
from readerloop.sim.world import load_world
from readerloop.starter import example_story

SCENARIO = SCENARIOS["explicit"]
NEVER_START, OPEN_DAYS = 0.1, 28
"""On the page: the share who join and open nothing, and how long people have been joining."""
_SENTENCE = "Rain fell on the roofs, and the lamps along the street burned low until the morning came."


def simulated(count: int, chapters: int, seed: int) -> Readers:
    serial = Serial(example_story(), chapters)
    return Readers(load_world(), SCENARIO, serial, Draws.of(seed, SCENARIO.name, range(count)))


@dataclass
class Outcomes:
    """Chapter by reader, as if they all read on."""

    rating: Floats
    continued: Flags
    reread: Flags
    fast_swipe: Flags

    @property
    def read(self) -> Flags:
        return np.vstack([np.ones_like(self.continued[:1]), np.logical_and.accumulate(self.continued[:-1])])

    def mean_return(self, *, page: bool) -> float:
        """An unrated chapter takes the mean rating. The page sees no reread or swipe, nor a step past the end."""
        read, chapters = self.read, len(self.rating)
        reward = (float(np.nanmean(self.rating[read], dtype=np.float64)) - 1) / 4
        if page:
            reward += 0.6 * self.continued[:-1][read[:-1]].mean()
        else:
            reward += (0.6 * self.continued + 0.3 * self.reread - 0.4 * self.fast_swipe)[read].mean()
        return float(reward * read.sum(axis=0).mean() / chapters * (1 - NEVER_START * page))

    def first(self, chapters: int) -> "Outcomes":
        return Outcomes(*(each[:chapters] for each in vars(self).values()))


def played(count: int, chapters: int, seed: int, *, adapted: bool) -> Outcomes:
    """A held-out reader gets the plans of a newcomer."""
    readers = simulated(count, chapters, seed)
    engine, rows = EngineCohort(readers.serial.layout, count), []
    for chapter in range(1, chapters + 1):
        reaction = readers.read(engine.plan(chapter, readers.context))
        for delivery in reaction.deliveries if adapted else ():
            engine.take(delivery)
        said = reaction.feedback
        rows.append((said.rating, reaction.continued, said.reread > 0, said.fast_swipe > 0))
    return Outcomes(*map(np.array, zip(*rows, strict=True)))


class _StandIn(BaseHTTPRequestHandler):
    """Writes one sentence. It declines to read comments, so the rules do, as in the array form."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        is_comment = messages[0]["role"] == "system"
        choice = {"finish_reason": "stop", "message": {"role": "assistant", "content": _SENTENCE}}
        body = json.dumps({"error": {"message": "this model only writes"}} if is_comment else {"choices": [choice]})
        self.send_response(400 if is_comment else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def serving(layout: Layout, folder: Path) -> Iterator[httpx.Client]:
    (folder / "story.json").write_text(json.dumps(layout.story.to_dict()))
    log = folder / "serve.log"
    with ThreadingHTTPServer(("127.0.0.1", 0), _StandIn) as model, log.open("w") as output:
        threading.Thread(target=model.serve_forever, args=[0.02], daemon=True).start()
        options = f"--story story.json --port 0 --holdout 0.5 --words 20 --model any --base-url http://127.0.0.1:{model.server_port}/v1"
        command = [sys.executable, "-m", "readerloop", "serve", *options.split()]
        environment = os.environ | {"READERLOOP_TOKEN": "", "READERLOOP_API_KEY": ""}
        with subprocess.Popen(command, cwd=folder, env=environment, stderr=output) as server:
            try:
                while not (found := re.search(r"Listening on (\S+) ", log.read_text())):
                    if server.poll() is not None:
                        sys.exit(f"The server did not start:\n{log.read_text()}")
                    time.sleep(0.05)
                with httpx.Client(base_url=found[1], timeout=120, trust_env=False) as client:
                    yield client
            finally:
                server.terminate()
                model.shutdown()


def over_http(count: int, chapters: int, seed: int, folder: Path) -> tuple[Result, Outcomes]:
    """`score` on the store while its server runs, and what the readers did."""
    readers, names = simulated(count, chapters, seed), [f"reader-{at}" for at in range(count)]
    layout, reading, rows = readers.serial.layout, np.ones(count, np.bool_), []
    with serving(layout, folder) as client, ThreadPoolExecutor(4) as pool:

        def call(member: str, bodies: list[dict[str, Any]]) -> list[Any]:
            return list(
                pool.map(lambda each: client.post(f"/v1/{member}", json=each).raise_for_status().json(), bodies)
            )

        for chapter in range(1, chapters + 1):
            there, place = np.flatnonzero(reading), {"chapter": chapter, "context": layout.contexts[readers.context]}
            plan = PlanBlock(layout.defaults(count), np.full((2, count), NONE, np.int16))
            for at, written in zip(there, call("write", [{"reader": names[at], **place} for at in there]), strict=True):
                if written["status"] != "ready":
                    sys.exit(f"The stand-in's chapter was held: {written['findings']}")
                plan.axes[:, at] = [written["plan"]["axes"][axis] for axis in layout.axes]
                for turn, thread in enumerate(written["plan"]["pays_off"]):
                    plan.pays_off[turn, at] = layout.threads.index(thread)
            reaction = readers.read(plan)
            said = reaction.feedback
            said.present, said.continued = reading, reaction.continued.astype(np.int8)
            unsaid = {"axes", "context"}  # the server knows them from the stored chapter
            call(
                "observe",
                [each.model_dump(exclude_none=True, exclude=unsaid) for each in events_of(said, layout, names)],
            )
            rows.append((said.rating, reaction.continued, said.reread > 0, said.fast_swipe > 0))
            reading = reading & reaction.continued
        return score_log(folder / "readers.db", control="holdout"), Outcomes(*map(np.array, zip(*rows, strict=True)))


def as_stored(
    adapted: Outcomes, held_out: Outcomes, count: int, random: np.random.Generator, page: bool
) -> StoreTables:
    """A trial of `count` readers drawn from these. On the page they join over weeks, in sittings with days between."""
    who, is_held = random.integers(adapted.rating.shape[1], size=count), random.random(count) < 0.5
    pairs = zip(vars(held_out).values(), vars(adapted).values(), strict=True)
    did = Outcomes(*(np.where(is_held, one[:, who], other[:, who]) for one, other in pairs))
    read, now = did.read, OPEN_DAYS * DAY
    if page:
        joined, pace = random.uniform(0, now, count), random.lognormal(0, 0.5, count)
        breaks = (random.random(read.shape) < 0.35) * random.lognormal(np.log(0.7 * DAY), 0.7, read.shape) * pace
        breaks[0] = 0
        opened = joined + (breaks + random.uniform(200, 500, read.shape)).cumsum(axis=0)
        read = read & (random.random(count) > NEVER_START) & (opened + 150 < now)
    else:
        joined = np.full(count, now - 60)
        opened = joined + random.uniform(1, 50 / len(read), read.shape).cumsum(axis=0)
    names = pl.Series("reader", [f"{at:06}" for at in range(count)])
    readers = names.to_frame().with_columns(arm=np.where(is_held, "holdout", "adapted"), holdout=0.5, joined=joined)
    chapter, reader = read.nonzero()
    views = pl.DataFrame({"reader": names[reader], "chapter": (chapter + 1).astype(np.int32), "opened": opened[read]})
    rating, key = pl.Series(did.rating[read], nan_to_null=True), ("reader", "chapter")
    if page:
        went_on = np.vstack([read[1:], np.zeros_like(read[:1])])[read]
        parts = [
            views.select(*key, arrived=pl.col("opened") + 100, dwell_seconds=100.0),
            views.select(*key, arrived=pl.col("opened") + 120, rating=rating).drop_nulls(),
            views.select(*key, arrived=pl.col("opened") + 150, continued=True).filter(went_on),
        ]
        events = pl.concat(parts, how="diagonal")
    else:
        flags = {name: getattr(did, name)[read] for name in ("continued", "reread", "fast_swipe")}
        events = views.select(*key, arrived="opened", rating=rating, **flags)
    stored = views.with_columns(status=pl.lit("ready"), written=pl.col("opened") - 1)
    return StoreTables("simulated", None, now, readers, events, stored, {"adapted": 0, "holdout": 0})


def true_uplift(adapted: Outcomes, held_out: Outcomes, chapters: int, *, page: bool) -> float:
    return adapted.first(chapters).mean_return(page=page) - held_out.first(chapters).mean_return(page=page)


def covers(uplift: Figure, truth: float) -> bool:
    return uplift.low is not None and uplift.high is not None and uplift.low <= truth <= uplift.high


def coverage(adapted: Outcomes, held_out: Outcomes, count: int, repeats: int) -> None:
    """Each trial is judged at the horizon that it reports."""
    for page, pattern in ((False, "app"), (True, "page")):
        for name, arm in (("adapted", adapted), ("A/A", held_out)):
            random, found, truths = np.random.default_rng([page, name == "A/A"]), [], {}
            for _ in range(repeats):
                result = run.score_log(trial_log(as_stored(arm, held_out, count, random, page)))
                if (length := result.settings["horizon"]["all"]) not in truths:
                    truths[length] = true_uplift(arm, held_out, length, page=page)
                uplift, truth = result.figure("uplift", "adapted"), truths[length]
                found.append((truth, uplift.value, covers(uplift, truth), not covers(uplift, 0), length))
            truth, value, covered, excluded, length = np.array(found, float).mean(axis=0)
            print(
                f"{pattern}, {name}: true {truth:+.4f}, found {value:+.4f} on average over {length:.1f} chapters; of "
                f"{repeats} intervals, {covered:.1%} cover it and {excluded:.1%} exclude 0",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["http", "coverage"])
    parser.add_argument("--readers", type=int, default=2000)
    parser.add_argument("--chapters", type=int, default=10)
    parser.add_argument("--repeats", type=int, default=300)
    parser.add_argument("--population", type=int, default=200_000, help="Readers behind the truth.")
    options = parser.parse_args()
    adapted, held_out = (played(options.population, options.chapters, 1, adapted=each) for each in (True, False))
    if options.only != "http":
        coverage(adapted, held_out, options.readers, options.repeats)
    if options.only != "coverage":
        with tempfile.TemporaryDirectory() as folder:
            result, did = over_http(options.readers, options.chapters, 0, Path(folder))
        uplift = result.figure("uplift", "adapted")
        truth = true_uplift(adapted, held_out, result.settings["horizon"]["all"], page=False)
        print(f"Over HTTP, {options.readers:,} simulated readers read {did.read.sum():,} chapters.")
        print(f"uplift {uplift.value:+.4f} ({uplift.low:+.4f} to {uplift.high:+.4f}), true {truth:+.4f}")
        print(f"covers the truth: {covers(uplift, truth)}; excludes 0: {not covers(uplift, 0)}")
        print(f"readers needed: {result.settings['readers_needed']}")
        sys.exit(not covers(uplift, truth))


if __name__ == "__main__":
    main()
