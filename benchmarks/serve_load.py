"""Requests a second that `readerloop serve` answers on SQLite. Run `python benchmarks/serve_load.py`.

Each client holds one connection on loopback and plays readers of the example story: feedback on a chapter, then the
plan for the next. The client speaks just enough HTTP, because a full one would take more CPU than the server does.
"""

import argparse
import asyncio
import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import quantiles

TARGET = 500
CHAPTERS = 40
COMMENTS = ("Far too slow.", None, "More romance, please.", None, "Loved it!", None, "Too dark, and it dragged.", None)
COMMAND = (sys.executable, "-m", "readerloop")


@dataclass
class Tally:
    seconds: list[float] = field(default_factory=list)
    errors: Counter[str] = field(default_factory=Counter)


def requests(client: int) -> Iterator[tuple[str, dict[str, object]]]:
    for number in itertools.count():
        reader = f"reader-{client}-{number}"
        for chapter in range(1, CHAPTERS + 1):
            turn = client + chapter
            signals = {"rating": 1 + turn % 5, "dwell_seconds": 200 + 20 * (turn % 7), "words": 1200, "continued": True}
            event = {"event_id": f"e{chapter}", "reader": reader, "chapter": chapter}
            yield "observe", event | signals | {"comment": COMMENTS[turn % len(COMMENTS)]}
            yield "plan", {"reader": reader, "chapter": chapter + 1}


async def play(client: int, port: int, until: float, tally: Tally) -> None:
    replies, connection = await asyncio.open_connection("127.0.0.1", port)
    for member, arguments in requests(client):
        start, body = time.perf_counter(), json.dumps(arguments)
        if start >= until:
            break
        head = f"POST /v1/{member} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
        connection.write(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
        try:
            status = await asyncio.wait_for(read_reply(replies), 30)
        except (OSError, EOFError) as error:
            tally.errors[f"{member}: {type(error).__name__}"] += 1
            break
        tally.seconds.append(time.perf_counter() - start)
        if status != 200:
            tally.errors[f"{member}: {status}"] += 1
    connection.close()


async def read_reply(replies: asyncio.StreamReader) -> int:
    head = await replies.readuntil(b"\r\n\r\n")
    await replies.readexactly(int(head.lower().partition(b"content-length:")[2].split()[0]))
    return int(head.split()[1])


async def load(port: int, clients: int, seconds: float) -> Tally:
    tally, until = Tally(), time.perf_counter() + seconds
    await asyncio.gather(*(play(client, port, until, tally) for client in range(clients)))
    return tally


def port_of(server: "subprocess.Popen[str]") -> int:
    """Waits for the server to say where it listens, and passes on whatever else it says."""
    assert server.stderr is not None
    for line in server.stderr:
        if found := re.search(r"Listening on \S+:(\d+) ", line):
            threading.Thread(target=sys.stderr.writelines, args=[server.stderr], daemon=True).start()
            return int(found[1])
        sys.stderr.write(line)
    sys.exit("The server did not start.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*COMMAND, "init", "."], cwd=folder, check=True, capture_output=True)
        serve = [*COMMAND, "serve", "--story", "story.yaml", "--port", "0", "--workers", str(options.workers)]
        environment = os.environ | {"READERLOOP_TOKEN": ""}
        server = subprocess.Popen(serve, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True)
        try:
            port = port_of(server)
            before, start = os.times(), time.perf_counter()
            tally = asyncio.run(load(port, options.clients, options.seconds))
            elapsed = time.perf_counter() - start
        finally:
            server.terminate()
            server.wait()
    after, count = os.times(), len(tally.seconds)
    server_cpu = after.children_user + after.children_system - before.children_user - before.children_system
    client_cpu = after.user + after.system - before.user - before.system
    percentiles = quantiles(tally.seconds, n=100)
    print(f"{count / elapsed:,.0f} requests a second from {options.clients} clients (target: {TARGET}, no errors)")
    print(f"{count:,} requests, {tally.errors.total()} errors {dict(tally.errors) or ''}")
    print(f"latency: median {percentiles[49] * 1e3:.0f} ms, 99th percentile {percentiles[98] * 1e3:.0f} ms")
    print(f"CPU ms each: server {server_cpu / count * 1e3:.2f} with start, client {client_cpu / count * 1e3:.2f}")
    sys.exit(count / elapsed < TARGET or bool(tally.errors))


if __name__ == "__main__":
    main()
