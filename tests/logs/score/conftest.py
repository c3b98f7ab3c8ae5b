import polars as pl
import pytest

from readerloop.logs.reading import read_log
from readerloop.logs.score.run import requirements, score_log


@pytest.fixture
def score(tmp_path):
    """Score a frame, or CSV text with a space between rows, by way of a file."""

    def run(rows, require=(), **roles):
        if isinstance(rows, pl.DataFrame):
            rows.write_parquet(path := tmp_path / "log.parquet")
        else:
            (path := tmp_path / "log.csv").write_text("\n".join(rows.split()) + "\n")
        return score_log(read_log(str(path), ()), require=requirements(require), **roles)

    return run
