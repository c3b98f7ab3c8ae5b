"""One readerloop command in a process of its own, with its time, memory and result."""

import json
import os
import subprocess
import sys
import tempfile
import time
from typing import Any, NamedTuple


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float
    """The peak of the largest process."""
    output: bytes

    @property
    def record(self) -> dict[str, Any]:
        return dict(json.loads(self.output))


def timed(verb: str, *options: object, form: str = "json") -> Run:
    command = [sys.executable, "-m", "readerloop", verb, *map(str, options), "--format", form]
    with tempfile.TemporaryFile() as output:
        began = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=output).pid, 0)
        seconds = time.perf_counter() - began
        if status:
            sys.exit(f"{verb} failed")
        output.seek(0)
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Run(seconds, usage.ru_utime + usage.ru_stime, peak / 1e9, output.read())
