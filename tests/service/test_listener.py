import socket

import pytest

from readerloop import InputError
from readerloop.service.listener import listen, url_of


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "[::]", "", "0", "192.0.2.1", "127.0.0.1.example"])
def test_without_a_token_other_addresses_are_refused_before_any_use_of_the_network(host, monkeypatch):
    for name in ("getaddrinfo", "create_server"):
        monkeypatch.delattr(socket, name)
    with pytest.raises(InputError, match="READERLOOP_TOKEN"):
        listen(host, 0, has_token=False)


def test_localhost_is_the_address_that_clients_try():
    with listen("localhost", 0, has_token=False) as listener:
        assert url_of(listener) == f"http://127.0.0.1:{listener.getsockname()[1]}"
