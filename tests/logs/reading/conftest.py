import pytest

from readerloop.core.errors import InputError
from readerloop.logs.reading import read_log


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
