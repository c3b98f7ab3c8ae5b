"""A fingerprint of a method's code, so that saved replays never stand in for code that has changed."""

import inspect
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path

from readerloop.methods.user_modules import imported_from


def source_digest(build: object) -> str:
    """Of the files that define a function, or a class and its bases, and of the neighbours imported so far."""
    digest = sha256()
    for definition in _definitions(build):
        with suppress(TypeError, OSError, IndexError, AttributeError):  # built in, or typed at a prompt
            file = Path(inspect.getfile(definition)).resolve()  # type: ignore[arg-type]
            digest.update(file.read_bytes())
            folder = file.parents[definition.__module__.count(".") + (file.name == "__init__.py")]
            digest.update(repr(sorted(imported_from(folder).items())).encode())
    return digest.hexdigest()[:12]


def _definitions(build: object) -> list[object]:
    if isinstance(build, partial):
        parts = filter(callable, (build.func, *build.args, *build.keywords.values()))
        return [definition for part in parts for definition in _definitions(part)]
    if inspect.isroutine(build):
        return [inspect.unwrap(build)]
    return list((build if isinstance(build, type) else type(build)).__mro__)
