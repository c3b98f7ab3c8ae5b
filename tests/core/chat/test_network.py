"""Proxies and certificates from the environment, for a chat model and for a method at a URL."""

import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from readerloop import Chat, InputError, ServerError, Story
from readerloop.methods.loading import load_method


class Socks(BaseHTTPRequestHandler):
    """A SOCKS 5 proxy that answers by itself, and passes nothing on."""

    def handle(self):
        self.request.recv(512)
        self.request.sendall(self.server.greeting)
        if self.request.recv(512):
            self.request.sendall(b"\5\0\0\1" + bytes(6))
            super().handle()

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.wfile.write(b'HTTP/1.0 200 OK\r\n\r\n{"choices": [{"message": {"content": "Yes."}}]}')


@pytest.fixture
def proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with ThreadingHTTPServer(("127.0.0.1", 0), Socks) as server:
        server.greeting, server.address = b"\5\0", f"127.0.0.1:{server.server_address[1]}"
        server.url = f"http://127.1:{server.server_address[1]}"  # this server too, in a spelling that takes a proxy
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def ask_a_model(url):
    return Chat(url, "m", retries=0, timeout=5).text([{"role": "user", "content": "Well?"}], max_tokens=9)


def build_a_method(url):
    return load_method(url).instance(Story(), timeout=5)


@pytest.fixture(params=[ask_a_model, build_a_method])
def call(request):
    return request.param


def test_a_socks_proxy_is_used(proxy, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks5://{proxy.address}")
    assert ask_a_model(proxy.url) == "Yes."
    assert "observe" in build_a_method(proxy.url).members


@pytest.mark.parametrize("scheme", ["socks5", "socks4"])
def test_a_proxy_that_does_not_work_is_named_without_its_password(proxy, call, monkeypatch, scheme):
    proxy.greeting = b"what?"
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://me:canary@{proxy.address}")
    with pytest.raises((InputError, ServerError), match="ALL_PROXY") as caught:
        call(proxy.url)
    assert "canary" not in str(caught.value)


@pytest.mark.parametrize("content", [None, "not a certificate"])
def test_certificates_that_cannot_be_read_are_named(proxy, call, monkeypatch, tmp_path, content):
    if content:
        (tmp_path / "ca.pem").write_text(content)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    with pytest.raises(InputError, match=r"ca\.pem.*SSL_CERT_FILE"):
        call(proxy.url.replace("http", "https"))
