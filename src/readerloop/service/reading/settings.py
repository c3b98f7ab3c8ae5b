"""What the reading page is started with."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from readerloop.core.errors import InputError, shown


@dataclass(frozen=True, kw_only=True)
class ReadingSettings:
    reader_cap: int = 20
    """Chapters a day for one reader."""
    daily_cap: int = 500
    """Chapters a day in all."""
    public_url: str | None = None
    """Where readers reach the server, if not where it listens: a scheme and a host, with no slash at the end."""


def public_origin(url: str, option: str = "--public-url") -> str:
    """The URL as a browser would name it in `Origin`.

    >>> public_origin("https://Read.example:443/")
    'https://read.example'
    """
    mend = "Give a scheme and a host with no path, such as https://read.example.org"
    refusal = InputError(f"{option} is {shown(url)}", mend=mend)
    try:
        parts = urlsplit(url.strip())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        raise refusal from None
    has_more = parts.path.strip("/") or parts.query or parts.fragment or "@" in parts.netloc
    if parts.scheme not in ("http", "https") or not host or " " in host or has_more:
        raise refusal
    is_usual = port in (None, 443 if parts.scheme == "https" else 80)
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{'' if is_usual else f':{port}'}"
