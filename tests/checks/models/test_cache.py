from concurrent.futures import ThreadPoolExecutor

from readerloop.checks.models.cache import FILE_NAME, Cache


def test_a_damaged_file_is_replaced(tmp_path):
    (tmp_path / FILE_NAME).write_bytes(b"\xff" * 5000)
    cache = Cache(tmp_path)
    assert cache.get(["a"]) == {}
    cache.put({"a": 1.5})
    assert cache.get(["a", "b"]) == {"a": 1.5}


def test_a_place_that_cannot_be_written_keeps_nothing(tmp_path):
    (tmp_path / "file").write_text("mine")
    cache = Cache(tmp_path / "file" / "cache")
    cache.put({"a": 1})
    assert cache.get(["a"]) == {}
    assert (tmp_path / "file").read_text() == "mine"


def test_writers_with_their_own_connections_lose_nothing(tmp_path):
    keys = [str(number) for number in range(20)]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda key: Cache(tmp_path).put({key: [key]}), keys))
    assert Cache(tmp_path).get(keys) == {key: [key] for key in keys}


def test_only_its_owner_can_read_it(tmp_path):
    Cache(tmp_path).put({"a": "a quote"})
    assert (tmp_path / FILE_NAME).stat().st_mode & 0o077 == 0
