"""The shipped engine passes the audit wherever it runs."""

import pytest

from readerloop import Engine, run_audit
from readerloop.starter import example_story

pytestmark = pytest.mark.slow
CALLS = 1500


def assert_clean(result):
    assert [each.message for each in result.findings if each.severity != "note"] == []
    assert all(row.value is not None for row in result.results)


def test_in_memory():
    assert_clean(run_audit("engine"))


def test_with_every_instance_on_one_database(database_url):
    engines = []

    def build(story):
        while engines:
            engines.pop().close()
        engines.append(Engine(story, database_url))
        return engines[0]

    try:
        assert_clean(run_audit(build, max_calls=CALLS))
    finally:
        engines.pop().close()


def test_over_http_at_a_storys_own_path_without_resets(serve, monkeypatch):
    """tests/test_examples.py audits a sandbox, which has them."""
    monkeypatch.delenv("READERLOOP_TOKEN", raising=False)
    server = serve("--story", example_story().path)
    assert server.post("reset", story=example_story().to_dict()).status_code != 200
    [story] = server.client.get("/v1/stories").json()["stories"]
    assert_clean(run_audit(f"{server.url}/stories/{story['slug']}", max_calls=CALLS))
