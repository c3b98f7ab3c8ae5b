"""Where text is sent, by which way, and which key goes with it."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Self
from urllib.parse import urlsplit

from readerloop.core.errors import InputError

_EXAMPLE = "Give one such as http://127.0.0.1:8080/v1"
_SHORTEST_SECRET = 4
_PROXIES = ("ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY")


@dataclass(frozen=True)
class Endpoint:
    url: str
    is_openai: bool
    is_local: bool
    key: str = field(repr=False)

    @classmethod
    def of(cls, base_url: str, api_key: str | None) -> Self:
        """OPENAI_API_KEY is for OpenAI alone, so no other server is ever shown it."""
        url = str(base_url).strip().rstrip("/").removesuffix("/chat/completions")
        scheme, host = _scheme_and_host(url)
        is_openai = scheme == "https" and (host == "api.openai.com" or host.endswith(".api.openai.com"))
        if api_key is None:
            api_key = os.environ.get("READERLOOP_API_KEY") or (os.environ.get("OPENAI_API_KEY") if is_openai else "")
        key = (api_key or "").strip()
        if not re.fullmatch(r"[!-~]*", key):
            raise InputError("the API key holds a space or a character that no key has", mend="Copy it again")
        return cls(url, is_openai, _is_loopback(host), key)

    @property
    def proxy_hint(self) -> str:
        """To end the mend for a connection that failed."""
        names = "" if self.is_local else _set_among(_PROXIES)
        return f", and the proxy in {names}" if names else ""

    def without_key(self, text: str) -> str:
        """`text`, fit for a message even if a server has echoed the key in it."""
        for length in range(len(self.key), _SHORTEST_SECRET - 1, -1):
            is_whole = length == len(self.key)  # a shortened quote may end inside the key
            text = text.replace(self.key if is_whole else f"{self.key[:length]}...", "[key]")
        return text


@contextmanager
def network_settings() -> Iterator[None]:
    """Around the building of an HTTP client, which reads its proxies and certificates from the environment.

    A proxy's address is never repeated in the message, since it may hold a password.
    """
    try:
        yield
    except OSError as error:
        name = next((name for name in ("SSL_CERT_FILE", "SSL_CERT_DIR") if os.environ.get(name)), None)
        if name is None:
            raise
        cause = f"the certificates that {name} names cannot be read: {error.strerror}"
        raise InputError(cause, path=os.environ[name], mend=f"Point {name} at PEM certificates, or unset it") from None
    except Exception:  # each HTTP library has an error class of its own for a bad address
        names = _set_among((*_PROXIES, "NO_PROXY"))
        if not names:
            raise
        mend = "Give a proxy as http://, https://, socks5:// or socks5h:// and HOST:PORT, or unset it"
        raise InputError(f"the proxy settings in {names} cannot be used", mend=mend) from None


def _set_among(names: tuple[str, ...]) -> str:
    return " or ".join(name for name, value in sorted(os.environ.items()) if value and name.upper() in names)


def _scheme_and_host(url: str) -> tuple[str, str]:
    """A bad URL is never repeated in the message, since it may hold a key."""
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in ("http", "https") and parts.port != 0 and url.isprintable() and " " not in url
    except ValueError:
        raise InputError("the base URL has a host or a port that cannot be read", mend=_EXAMPLE) from None
    if not is_address or not parts.hostname:
        raise InputError("the base URL is not an address that starts with http:// or https://", mend=_EXAMPLE)
    if "@" in parts.netloc or "?" in url or "#" in url:
        mend = "Remove that part. A key goes in READERLOOP_API_KEY"
        raise InputError("the base URL holds a user name, a password, a query or a fragment", mend=mend)
    return parts.scheme, parts.hostname


def _is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
