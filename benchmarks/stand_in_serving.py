"""A real `readerloop serve` on the example story, with a stand-in chat model on loopback."""

import json
import os
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any

from serve_load import COMMAND, port_of

_SENTENCES = 70


def draft(number: int) -> str:
    """About 700 words, which name the call that they answer."""
    return " ".join(f"The tide came in for call {number} at mark {mark}." for mark in range(_SENTENCES))


class StandInModel(ThreadingHTTPServer):
    """Answers each call with a draft of its own, after `seconds`."""

    request_queue_size = 128

    def __init__(self, seconds: float) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.seconds, self.calls = seconds, count()
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    server: StandInModel

    def do_POST(self) -> None:
        with suppress(ConnectionError):
            self.rfile.read(int(self.headers["Content-Length"]))
            message = {"role": "assistant", "content": draft(next(self.server.calls))}
            time.sleep(self.server.seconds)
            body = json.dumps({"choices": [{"finish_reason": "stop", "message": message}]}).encode()
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        pass


def make_story(folder: str) -> None:
    subprocess.run([*COMMAND, "init", "."], cwd=folder, check=True, capture_output=True)


@contextmanager
def serving(folder: str, model: StandInModel, *options: str) -> Iterator[int]:
    """Gives the server's port. Leaving kills it, with no chance to tidy up."""
    chat = ["--base-url", f"http://127.0.0.1:{model.server_port}/v1", "--model", "stand-in"]
    command = [*COMMAND, "serve", "--story", "story.yaml", "--port", "0", *chat, *options]
    environment = os.environ | {"READERLOOP_TOKEN": "", "READERLOOP_API_KEY": ""}
    server = subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True)
    try:
        yield port_of(server)
    finally:
        server.kill()
        server.wait()


class Client(HTTPConnection):
    def __init__(self, port: int) -> None:
        super().__init__("127.0.0.1", port, timeout=600)

    def ask(self, member: str, **arguments: object) -> None:
        self.request("POST", f"/v1/{member}", json.dumps(arguments).encode())

    def answer(self, *, may_lack: bool = False) -> Any:
        reply = self.getresponse()
        body = reply.read()
        if reply.status == 404 and may_lack:
            return None
        if reply.status != 200:
            raise RuntimeError(f"HTTP {reply.status}: {body!r}")
        return json.loads(body)

    def call(self, member: str, **arguments: object) -> Any:
        self.ask(member, **arguments)
        return self.answer(may_lack=member == "chapter")
