"""The whole result as strict JSON."""

import json

from readerloop.core.results import Result
from readerloop.report.view import View


def write(view: View, details: bool) -> str:
    return as_json(view.result)


def as_json(result: Result) -> str:
    """ASCII only, so that it survives any terminal and encoding, with one row or finding to a line."""
    lines = []
    for key, value in result.model_dump().items():
        if isinstance(value, list) and value:
            lines.append(f'"{key}": [\n  ' + ",\n  ".join(map(_strict, value)) + "\n ]")
        else:
            lines.append(f'"{key}": {_strict(value)}')
    return "{\n " + ",\n ".join(lines) + "\n}\n"


_strict = json.JSONEncoder(allow_nan=False, default=str).encode
