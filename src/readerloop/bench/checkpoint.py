"""What a run has summed so far, kept in its folder so that it can resume. It is deleted when the run is complete."""

import json
from contextlib import suppress
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from readerloop.bench.bundle import MethodBundle, source_digest
from readerloop.bench.experiment import Experiment
from readerloop.bench.summary import READERS, Summary
from readerloop.core.errors import InputError
from readerloop.core.files import write_atomic
from readerloop.core.files.outputs import PROGRESS_FOLDER
from readerloop.core.results import Finding
from readerloop.metrics.intervals import Jackknifed
from readerloop.sim.family import member_names
from readerloop.sim.scenarios import SCENARIOS

FORMAT_VERSION = 1
_AFRESH = "Use the options of the interrupted run, or leave out --resume to start afresh"


class Checkpoint:
    def __init__(self, run: Path, experiment: Experiment) -> None:
        self._folder = run / PROGRESS_FOLDER
        files = [sorted(folder.items()) for folder in MethodBundle.of(experiment.methods).folders]
        sources = repr([source_digest(), files]).encode()
        self._digest = sha256(json.dumps(experiment.settings(), sort_keys=True).encode() + sources).hexdigest()

    def save(self, scenario: str, summary: Summary) -> None:
        header = {
            "format_version": FORMAT_VERSION,
            "digest": self._digest,
            "keys": list(summary.sums),
            "measured": summary.jackknifed,
            "charts": summary.charts,
            "findings": [finding.model_dump() for finding in summary.findings.values()],
        }
        data = BytesIO()
        np.savez(data, header=np.array(json.dumps(header)), sums=np.array(list(summary.sums.values())))
        write_atomic(self._path(scenario), data.getvalue())

    def load(self, scenario: str) -> tuple[Summary, int]:
        """The scenario's summary so far, and how many readers it covers."""
        path = self._path(scenario)
        if not path.exists():
            return Summary(), 0
        try:
            with np.load(path, allow_pickle=False) as saved:
                header, sums = json.loads(saved["header"].item()), saved["sums"]
        except (OSError, ValueError, KeyError, EOFError, BadZipFile):
            raise InputError("the saved progress is damaged", path=str(path), mend="Delete it and resume") from None
        if (header["format_version"], header["digest"]) != (FORMAT_VERSION, self._digest):
            raise InputError(
                "it was saved with other options, story, methods or version of readerloop", path=str(path), mend=_AFRESH
            )
        summary = Summary(
            {(subject, quantity): each for (subject, quantity), each in zip(header["keys"], sums, strict=True)}
        )
        summary.jackknifed = {
            subject: [Jackknifed(*each) for each in rows] for subject, rows in header["measured"].items()
        }
        summary.charts = header["charts"]
        summary.note(map(Finding.parse, header["findings"]))
        return summary, int(summary.sums[READERS][:, 0].sum())

    def discard(self) -> None:
        """Whatever else a user keeps in a folder of that name stays."""
        with suppress(OSError):
            for scenario in (*SCENARIOS, *member_names()):
                self._path(scenario).unlink(missing_ok=True)
            self._folder.rmdir()

    def _path(self, scenario: str) -> Path:
        return self._folder / f"{scenario.replace(':', '-')}.npz"  # Windows allows no colon
