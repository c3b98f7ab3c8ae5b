"""A fingerprint of a method's code, so that saved replays never stand in for code that has changed."""

import inspect
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path


def source_digest(build: object) -> str:
    """Of the files that define a function, or a class and its bases. What they import or read is not seen."""
    digest = sha256()
    for definition in _definitions(build):
        with suppress(TypeError, OSError):  # built in, or typed at a prompt
            digest.update(Path(inspect.getfile(definition)).read_bytes())  # type: ignore[arg-type]
    return digest.hexdigest()[:12]


def _definitions(build: object) -> list[object]:
    if isinstance(build, partial):
        parts = filter(callable, (build.func, *build.args, *build.keywords.values()))
        return [definition for part in parts for definition in _definitions(part)]
    if inspect.isroutine(build):
        return [inspect.unwrap(build)]
    return list((build if isinstance(build, type) else type(build)).__mro__)
