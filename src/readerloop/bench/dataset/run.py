"""From an experiment to a dataset's folder, which appears whole or not at all."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from hashlib import file_digest
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from readerloop.bench.arms import Arms
from readerloop.bench.dataset import logging_policy
from readerloop.bench.dataset.tables import ARM, COLUMNS, described, shard_tables
from readerloop.bench.experiment import SHARD_READERS, Experiment, Shard
from readerloop.bench.export import write_parts
from readerloop.core.errors import InputError, shown

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
_DRAFT = ".readerloop-"
_VIEWS_AT_ONCE, _MOST_VIEWS, _LEAST_EXPLORING = 2**18, 10**9, 0.01
_FIRST_READER = {"train": 2**50, "test": 2**51}
"""The crowd is that of `bench` with the same seed, but these readers' numbers lie far beyond any that it draws."""
_SETTINGS = ("story", "story_digest", "world", "scenarios", "seed")
_TABLES = {
    "events": "A row for each chapter read, as an app would log it. `readerloop score` and `train` read it.",
    "states": "The same rows in the same order, with what no app can see. A method must not read the test split's.",
    "remarks": "Each rating, comment, button and retraction, in the order in which it reached the app.",
}
_POLICY = (
    "Each axis is drawn by itself from `levels` evenly spaced values over the author's range. With probability "
    "`explore` all are alike, and otherwise a value has the weight exp(-((value - centre) / `spread`)^2 / 2). The "
    "centre is the estimate of `moving_average` from the reader's earlier feedback. Probabilities are rounded to "
    "65,536ths before the draw, so those in the events are exact."
)


def write_dataset(
    experiment: Experiment, folder: Path, *, test_readers: int, explore: float, csv: bool, progress: Callable[..., None]
) -> dict[str, Any]:
    """`experiment.readers` are for training. Returns the manifest."""
    (scenario,), sizes = experiment.scenarios, {"train": experiment.readers, "test": test_readers}
    if test_readers < 1:
        raise InputError(f"--test-readers is {shown(test_readers)}", mend="Use 1 or more")
    if not _LEAST_EXPLORING <= explore <= 1:
        raise InputError(f"--explore is {shown(explore)}", mend=f"Use a number from {_LEAST_EXPLORING} to 1")
    if (total := sum(sizes.values())) * experiment.length(scenario) > _MOST_VIEWS:
        raise InputError(f"readers times chapters is over {_MOST_VIEWS:,}", mend="Use fewer of either")
    settings, story = experiment.settings(), experiment.simulate(Shard(scenario, range(1))).serial.layout.story
    done, splits = 0, {}

    def advance(readers: int) -> None:
        nonlocal done
        progress(done := done + readers, total)

    with _new_folder(folder) as draft:
        for split, readers in sizes.items():
            files = _write_split(replace(experiment, readers=readers), draft / split, explore, csv, advance)
            splits[split] = {"readers": readers, "files": files}
        manifest = {
            "format_version": FORMAT_VERSION,
            "simulated": True,
            "readerloop": version("readerloop"),
            **{key: settings[key] for key in _SETTINGS},
            "logging_policy": {
                "version": logging_policy.VERSION,
                "description": _POLICY,
                **{"levels": logging_policy.GRID, "spread": logging_policy.SPREAD, "explore": explore},
                "ranges": {
                    axis: [spec.min, spec.max] if "axis" in story.adapts else [spec.default] * 2
                    for axis, spec in story.axis_specs.items()
                },
            },
            "splits": splits,
            "columns": {table: described(table, list(story.axes)) for table in COLUMNS},
        }
        texts = {"story.json": _json(story.to_dict()), "README.md": _card(manifest), MANIFEST: _json(manifest)}
        for name, text in texts.items():
            (draft / name).write_bytes(text.encode())
    return manifest


def _write_split(
    experiment: Experiment, folder: Path, explore: float, csv: bool, advance: Callable[[int], None]
) -> dict[str, Any]:
    split, (scenario,), suffix = folder.name, experiment.scenarios, ".csv" if csv else ".parquet"
    experiment, first = replace(experiment, methods=(ARM,)), _FIRST_READER[split]
    everyone = range(first, first + experiment.readers)
    size = min(SHARD_READERS, _VIEWS_AT_ONCE // experiment.length(scenario))
    parts: dict[str, list[Path]] = {table: [] for table in COLUMNS}
    rows, files = dict.fromkeys(COLUMNS, 0), {}
    folder.mkdir()
    for start in range(0, len(everyone), size):
        shard = Shard(scenario, everyone[start : start + size])
        for table, frame in shard_tables(Arms.of(experiment, shard), explore, split, start + 1).items():
            parts[table].append(folder / f"{table}-{start}.arrow")
            frame.write_ipc(parts[table][-1], compression="zstd")
            rows[table] += len(frame)
        advance(len(shard.readers))
    for table, own_parts in parts.items():
        with (folder / f"{table}{suffix}").open("w+b") as file:
            write_parts(own_parts, file, suffix)
            if not file.tell() and csv:
                file.write(pl.read_ipc(own_parts[0].read_bytes()).write_csv().encode())
            file.flush()
            os.fsync(file.fileno())
            file.seek(0)
            digest = file_digest(file, "sha256").hexdigest()
        files[table] = {"path": f"{split}/{table}{suffix}", "rows": rows[table], "sha256": digest}
        for part in own_parts:
            part.unlink()
    return files


@contextmanager
def _new_folder(folder: Path) -> Iterator[Path]:
    """Yields a draft of it. An empty folder is filled where it stands, with the manifest last."""
    try:
        target = Path(os.path.realpath(folder))
        _refuse_taken(target, folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=_DRAFT, dir=target if target.exists() else target.parent) as hidden:
            draft = Path(hidden, "dataset")
            draft.mkdir()
            yield draft
            _refuse_taken(target, folder)
            if target.exists():
                for each in sorted(draft.iterdir(), key=lambda each: each.name == MANIFEST):
                    each.rename(target / each.name)
            else:
                draft.rename(target)
    except (OSError, pl.exceptions.ComputeError) as error:
        cause = f"the dataset cannot be written: {getattr(error, 'strerror', None) or error}"
        raise InputError(cause, path=str(folder), mend="Give --out another place") from None


def _refuse_taken(target: Path, named: Path) -> None:
    if target.is_file() or (target.exists() and any(not each.name.startswith(_DRAFT) for each in target.iterdir())):
        cause = f"it is {'a file' if target.is_file() else 'not empty'}, so nothing was written"
        raise InputError(cause, path=str(named), mend="Give --out a new or empty folder")


def _card(manifest: dict[str, Any]) -> str:
    """Only our own words and numbers. The names that a user gave are in the manifest."""
    policy, (scenario,) = manifest["logging_policy"], manifest["scenarios"]
    sizes = " and ".join(f"{each['readers']:,} in `{split}/`" for split, each in manifest["splits"].items())
    lines = [
        "# Simulated readers of a serial\n",
        "**Every row is simulated.** No real person read or wrote any of it, and real readers may differ.\n",
        f"readerloop {manifest['readerloop']} drew these readers of the scenario `{scenario}` with seed "
        f"{manifest['seed']}: {sizes}. No reader is in both, or among those of `readerloop bench`. `{MANIFEST}` has "
        f"the world, the settings and each file's checksum, and `story.json` the story. Format {FORMAT_VERSION}.\n",
        f"## The logging policy\n\n{_POLICY} Here `levels` is {policy['levels']}, `spread` {policy['spread']} and "
        f"`explore` {policy['explore']}.",
    ]
    for table, columns in COLUMNS.items():
        lines.append(f"\n## {table}\n\n{_TABLES[table]}\n\n| Column | Holds |\n|---|---|")
        lines += [f"| `{column}` | {meaning} |" for column, meaning in columns.items()]
    return "\n".join(lines) + "\n"


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"
