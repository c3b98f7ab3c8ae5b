"""Signed passes that stand in for the token in a browser: a link's for minutes, and a cookie's for hours."""

import hmac
import time
from typing import Literal

Purpose = Literal["link", "cookie"]
LIFETIME: dict[Purpose, int] = {"link": 15 * 60, "cookie": 12 * 3600}
ENTRANCE = "/author/enter"


def issued(key: bytes, purpose: Purpose) -> str:
    return _signed(key, purpose, str(int(time.time()) + LIFETIME[purpose]))


def is_valid(key: bytes, purpose: Purpose, given: str) -> bool:
    """
    >>> link = issued(b"key", "link")
    >>> is_valid(b"key", "link", link), is_valid(b"key", "cookie", link), is_valid(b"other", "link", link)
    (True, False, False)
    """
    until = given.partition(".")[0]
    return given.isascii() and hmac.compare_digest(given, _signed(key, purpose, until)) and int(until) > time.time()


def sign_in_link(key: bytes, base_url: str) -> str:
    return f"{base_url.rstrip('/')}{ENTRANCE}?pass={issued(key, 'link')}"


def _signed(key: bytes, purpose: Purpose, until: str) -> str:
    return f"{until}.{hmac.new(key, f'{purpose} {until}'.encode(), 'sha256').hexdigest()}"
