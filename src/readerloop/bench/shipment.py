"""Users' method files, packed to run on another machine."""

import pickle
import subprocess
import sys
import sysconfig
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import readerloop
from readerloop.bench.experiment import Experiment, Shard
from readerloop.bench.shard import run_shard
from readerloop.bench.summary import Summary
from readerloop.files import write_atomic
from readerloop.records.errors import InputError


@dataclass(frozen=True)
class Shipment:
    """A method's file, and the modules that it has imported from its own folder. Installed packages are not sent."""

    folders: tuple[dict[str, bytes], ...]
    """Each holds files by their path within it."""
    files: dict[str, tuple[int, str]]
    """For a method named `file.py:Class`: its folder's place, and its name within that folder."""

    @classmethod
    def of(cls, methods: Sequence[str]) -> Self:
        """The methods must have been loaded, so that their imports are known."""
        roots: dict[Path, dict[str, bytes]] = {}
        files = {}
        for name in methods:
            source, _, attribute = name.rpartition(":")
            if source.endswith(".py"):
                path = Path(source).resolve()
                roots.setdefault(path.parent, _imported_from(path.parent))[path.name] = path.read_bytes()
                files[name] = list(roots).index(path.parent), f"{path.name}:{attribute}"
            elif source in sys.modules:
                roots.setdefault(Path.cwd().resolve(), _imported_from(Path.cwd().resolve()))
        return cls(tuple(roots.values()), files)

    def run(self, experiment: Experiment, shard: Shard, skip: Collection[str]) -> Summary:
        """In a process of its own, where no other thread draws from `random` and no earlier run's module lingers."""
        with TemporaryDirectory(prefix="readerloop-") as temporary:
            top = Path(temporary).resolve()
            folders = [top / str(place) for place in range(len(self.folders))]
            for folder, files in zip(folders, self.folders, strict=True):
                for name, data in files.items():
                    write_atomic(folder / name, data)
            located = {name: str(folders[place] / within) for name, (place, within) in self.files.items()}
            job = pickle.dumps((folders, replace(experiment, located=located), shard, skip))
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
    files = Path(readerloop.__file__).parent.rglob("*")
    sources = sorted((path.as_posix(), path) for path in files if path.suffix in (".py", ".tsv"))
    return sha256(b"".join(path.read_bytes().replace(b"\r\n", b"\n") for _, path in sources)).hexdigest()


def _imported_from(root: Path) -> dict[str, bytes]:
    installed = [Path(readerloop.__file__).parent, *(Path(sysconfig.get_path(each)) for each in ("stdlib", "purelib"))]
    found = {}
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")  # without waking a lazy module
        if not (isinstance(file, str) and file.endswith(".py")):
            continue
        path = Path(file).resolve()
        is_own = path.is_relative_to(root) and not any(path.is_relative_to(each.resolve()) for each in installed)
        if is_own and path.relative_to(root).parts[0].removesuffix(".py") == name.partition(".")[0]:
            found[path.relative_to(root).as_posix()] = path.read_bytes()
    return found


def _main() -> None:
    folders, experiment, shard, skip = pickle.load(sys.stdin.buffer)
    sys.path += map(str, folders)
    write_atomic(sys.argv[1], pickle.dumps(run_shard(experiment, shard, skip)))


if __name__ == "__main__":
    _main()
