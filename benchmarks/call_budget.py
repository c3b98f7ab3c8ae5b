"""`--max-calls` against a server that counts: the calls made, and NCFU's interval as predicted and as it came out.

    python benchmarks/call_budget.py [local] [BUDGET]...

The method is the learner of prompt_wordings.py. With `local` it is called in this process, which is far quicker.
"""

import json
import re
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from prompt_wordings import Stated

from readerloop import Feedback, Story, run_bench
from readerloop.starter import example_story


class Counted:
    calls = 0

    def __init__(self, story: Story) -> None:
        self._method: Any = Stated(story)
        Counted.calls += 1

    def __getattr__(self, member: str) -> Any:
        function = getattr(self._method, member)

        def call(*arguments: object) -> object:
            Counted.calls += 1
            return function(*arguments)

        return call


class Service(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    method: Counted

    def do_POST(self) -> None:
        member, body = self.path.rpartition("/")[2], json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, reply = 200, None
        if member == "reset":
            Service.method = Counted(example_story())
        elif hasattr(self.method, member):
            reply = getattr(self.method, member)(*([Feedback.parse(body)] if member == "observe" else body.values()))
        else:
            status, Counted.calls = 404, Counted.calls + 1
        data = json.dumps(reply or {}).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments: object) -> None:
        pass


if __name__ == "__main__":
    with ThreadingHTTPServer(("127.0.0.1", 0), Service) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        method = Counted if "local" in sys.argv else f"http://127.0.0.1:{server.server_port}"
        for budget in [int(each) for each in sys.argv[1:] if each.isdigit()] or [2000, 20_000]:
            Counted.calls, said = 0, list[str]()
            result = run_bench(method, max_calls=budget, announce=said.append)
            row = result.figure("ncfu", result.settings["methods"][0])
            print(
                f"{budget:,}: {Counted.calls:,} calls, {len(result.settings['scenarios'])} scenarios of",
                f"{result.settings['readers']} readers, left out {len(result.settings.get('left_out', ()))};",
                f"interval {(row.high or 0) - (row.low or 0):.3f} wide, predicted",
                *re.findall(r"([\d.]+) wide", said[-1]),
                flush=True,
            )
        server.shutdown()
