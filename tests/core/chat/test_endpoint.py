"""These only parse addresses; nothing is contacted."""

import pytest

from readerloop.core.chat.endpoint import Endpoint
from readerloop.core.errors import InputError


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("https://api.openai.com/v1", "theirs"),
        ("https://API.OpenAI.com/v1/", "theirs"),
        ("http://api.openai.com/v1", ""),
        ("https://api.openai.com.example/v1", ""),
        ("https://chat.example/api.openai.com", ""),
    ],
)
def test_openais_key_is_for_openai_alone(monkeypatch, url, key):
    monkeypatch.delenv("READERLOOP_API_KEY", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", "theirs")
    assert Endpoint.of(url, None).key == key
    monkeypatch.setenv("READERLOOP_API_KEY", "ours")
    assert Endpoint.of(url, None).key == "ours"
    assert Endpoint.of(url, "given").key == "given"


@pytest.mark.parametrize(
    "url",
    ["", None, "localhost:8080", "ftp://a.example", "http://", "http://[", "http://a.example:x", "http://a b/v1"]
    + [f"https://{place}" for place in ("me:secret@a.example", "a.example/v1?key=secret")],
)
def test_a_bad_url_is_refused_and_not_repeated(url):
    with pytest.raises(InputError, match="base URL") as caught:
        Endpoint.of(url, None)
    assert "secret" not in str(caught.value)
