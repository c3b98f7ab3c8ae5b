import polars as pl
import pytest

from readerloop.core.errors import InputError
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


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes as a log, from a file whose name says nothing of its kind."""

    def read(content, *columns, **options):
        path = tmp_path / "log [1].dat"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_log(str(path), columns, **options)

    return read


@pytest.fixture
def refusal(read):
    def refusal(content, *columns, **options):
        with pytest.raises(InputError) as caught:
            read(content, *columns, **options)
        assert caught.value.mend
        return str(caught.value)

    return refusal
