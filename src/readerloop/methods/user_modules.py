"""The modules beside a user's method. Two versions of an app, in two folders, must each import their own."""

import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType

_set_aside: dict[Path, dict[str, ModuleType]] = {}
"""By folder, the modules that have given up their names to those of another."""


def make_importable(folder: Path) -> None:
    """It comes after all that is installed, so that a user's `random.py` cannot break the worker processes."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    names = _names_in(folder)
    rivals = [entry for entry in sys.path if _is_rival(Path(entry).resolve(), folder, names)]
    sys.path[:] = [entry for entry in sys.path if entry not in rivals] + rivals

    namesakes = [(name, module) for name, module in list(sys.modules.items()) if _top(name) in names]
    taken = {_top(name): home for name, home, file in _own(namesakes) if home != folder and (folder / file).exists()}
    for name, _ in namesakes:
        if _top(name) in taken:
            _set_aside.setdefault(taken[_top(name)], {})[name] = sys.modules.pop(name)
    for name, module in _set_aside.pop(folder, {}).items():
        sys.modules.setdefault(name, module)


def imported_from(folder: Path) -> dict[str, bytes]:
    """The source of each module that has been imported from `folder`, by its path within it."""
    modules = [*sys.modules.items(), *_set_aside.get(folder, {}).items()]
    return {file.as_posix(): (folder / file).read_bytes() for _, home, file in _own(modules) if home == folder}


def _own(modules: Iterable[tuple[str, ModuleType]]) -> Iterator[tuple[str, Path, Path]]:
    """For each module that is the user's own: its name, the folder it was imported from, and its file within that."""
    for name, module in modules:
        file = getattr(module, "__dict__", {}).get("__file__")  # without waking a lazy module
        if isinstance(file, str) and file.endswith(".py") and not _is_installed(Path(file).resolve()):
            path = Path(file)
            depth = name.count(".") + 1 + (path.name == "__init__.py")
            within = Path(*path.parts[-depth:])
            if within.parts[0].removesuffix(".py") == _top(name):
                yield name, Path(*path.parts[:-depth]).resolve(), within


def _is_rival(entry: Path, folder: Path, names: set[str]) -> bool:
    return entry != folder and not _is_installed(entry) and not names.isdisjoint(_names_in(entry))


def _names_in(folder: Path) -> set[str]:
    with suppress(OSError):  # the path may hold archives, and folders that are gone
        found = (each.stem for each in folder.iterdir() if each.suffix in (".py", ""))
        return {name for name in found if name.isidentifier() and not name.startswith("__")}
    return set()


def _top(name: str) -> str:
    return name.partition(".")[0]


def _is_installed(path: Path) -> bool:
    return any(path.is_relative_to(each) for each in _installed_folders())


@cache
def _installed_folders() -> list[Path]:
    packages = [each for each in (*site.getsitepackages(), site.getusersitepackages()) if each.endswith("-packages")]
    return [Path(each).resolve() for each in (str(Path(__file__).parents[1]), sysconfig.get_path("stdlib"), *packages)]
