"""Users' method files, packed to run on another machine."""

import pickle
import subprocess
import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from readerloop.bench.experiment import Experiment, Shard
from readerloop.bench.shard import run_shard
from readerloop.bench.summary import Summary
from readerloop.core.errors import InputError
from readerloop.core.files import write_atomic
from readerloop.methods.user_modules import imported_from


@dataclass(frozen=True)
class MethodBundle:
    """A method's file, and the modules that it has imported from its own folder. Installed packages are not sent."""

    folders: tuple[dict[str, bytes], ...]
    """Each holds files by their path within it."""
    files: dict[str, tuple[int, str]]
    """For a method named `file.py:Class`: its folder's place, and its name within that folder."""
    current: int | None
    """The place of the current folder, if a method is named `module:Class`."""

    @classmethod
    def of(cls, methods: Sequence[str]) -> Self:
        """The methods must have been loaded, so that their imports are known."""
        roots: dict[Path, dict[str, bytes]] = {}
        files, current = {}, None
        for name in methods:
            source, _, attribute = name.rpartition(":")
            if source.endswith(".py"):
                path = Path(source).resolve()
                roots.setdefault(path.parent, imported_from(path.parent))[path.name] = path.read_bytes()
                files[name] = list(roots).index(path.parent), f"{path.name}:{attribute}"
            elif all(part.isidentifier() for part in source.split(".")):
                here = Path.cwd().resolve()
                roots.setdefault(here, imported_from(here))
                current = list(roots).index(here)
        return cls(tuple(roots.values()), files, current)

    def run(self, experiment: Experiment, shard: Shard, skip: Collection[str]) -> Summary:
        """In a process of its own, where no other thread draws from `random` and no earlier run's module lingers."""
        with TemporaryDirectory(prefix="readerloop-") as temporary:
            top = Path(temporary).resolve()
            folders = [top / str(place) for place in range(len(self.folders))]
            for folder, files in zip(folders, self.folders, strict=True):
                folder.mkdir()
                for name, data in files.items():
                    write_atomic(folder / name, data)
            located = {name: str(folders[place] / within) for name, (place, within) in self.files.items()}
            current = None if self.current is None else folders[self.current]
            job = pickle.dumps((replace(experiment, located=located, current=current), shard, skip))
            done = subprocess.run([sys.executable, "-P", "-m", __name__, top / "summary"], input=job, check=False)
            if not (top / "summary").exists():
                cause = f"a shard's process ended with code {done.returncode}, perhaps because a method ended it"
                raise InputError(cause, mend="See the workers' logs, or run it without --scheduler")
            summary: Summary = pickle.loads((top / "summary").read_bytes())
        typed = {there.rpartition(":")[0]: name.rpartition(":")[0] for name, there in located.items()}
        for failure in summary.failures.values():
            failure.path = typed.get(failure.path or "", failure.path)
        return summary


@cache
def source_digest() -> str:
    """Tells apart two copies of readerloop, whatever their version numbers."""
    files = Path(__file__).parents[1].rglob("*")
    sources = sorted((path.as_posix(), path) for path in files if path.suffix == ".py")
    return sha256(b"".join(path.read_bytes().replace(b"\r\n", b"\n") for _, path in sources)).hexdigest()


def _main() -> None:
    experiment, shard, skip = pickle.load(sys.stdin.buffer)
    write_atomic(sys.argv[1], pickle.dumps(run_shard(experiment, shard, skip)))


if __name__ == "__main__":
    _main()
