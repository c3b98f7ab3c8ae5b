"""What a browser sends and is sent: forms, cookies, pages, and the checks that keep other sites out."""

import hmac
import math
import re
import secrets
from hashlib import sha256
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from readerloop.service.reading.settings import ReadingSettings

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",  # with no-referrer, a browser would send its forms with `Origin: null`
    "Cache-Control": "no-store",
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
LOOKS = {"size": ("small", "medium", "large", "huge"), "theme": ("auto", "light", "dark")}
LONGEST_TEXT = 2_000
SECRET = re.compile("[0-9a-f]{64}")
_USUAL_LOOK = {"size": "medium", "theme": "auto"}
_YEAR = 365 * 86_400
_LONGEST_FORM, _MOST_FIELDS = 2**16, 32
_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


class RefusalError(Exception):
    """Is shown as a page."""

    def __init__(self, status: int, heading: str, text: str) -> None:
        super().__init__(heading)
        self.status, self.heading, self.text = status, heading, text


def derived(secret: str, purpose: str) -> str:
    """Tells nothing of the secret, nor of what is derived from it for another purpose."""
    return hmac.new(secret.encode(), purpose.encode(), sha256).hexdigest()


class Browser:
    """One request, and the cookies that its reply will set."""

    def __init__(self, request: Request, settings: ReadingSettings) -> None:
        self.request, self.is_post = request, request.method == "POST"
        self.form: dict[str, str] = {}
        forwarded = request.headers.get("x-forwarded-proto", "").startswith("https")
        self._is_secure = forwarded or (settings.public_url or "").startswith("https:")
        self._own_origin = f"{'https' if self._is_secure else 'http'}://{request.headers.get('host', '')}"
        self.origin = settings.public_url or self._own_origin
        self._cookies: dict[str, tuple[str, int]] = {}

    def read_form(self) -> None:
        """Refuses one that another site sent."""
        headers, body = self.request.headers, self.request.state.body
        origin = headers.get("origin", self.origin)
        is_own = origin == self.origin or origin.partition("://")[2] == urlsplit(self._own_origin).netloc
        if not is_own or headers.get("sec-fetch-site", "same-origin") not in ("same-origin", "none"):
            raise RefusalError(403, "That came from another site", "Nothing was changed.")
        if len(body) > _LONGEST_FORM:
            raise RefusalError(413, "That is too long", f"Please use at most {LONGEST_TEXT:,} characters.")
        try:
            self.form = dict(parse_qsl(body.decode(), max_num_fields=_MOST_FIELDS, errors="strict"))
        except ValueError:
            raise _bad_form() from None

    def require_csrf(self, secret: str | None) -> None:
        given = self.form.get("csrf", "").encode()
        if not (secret and hmac.compare_digest(given, derived(secret, "csrf").encode())):
            raise RefusalError(403, "That page has expired", "Go back, reload it and try again. It needs cookies.")

    def text(self, name: str) -> str:
        text = self.form.get(name, "").replace("\r\n", "\n").strip()
        if len(text) > LONGEST_TEXT:
            raise RefusalError(422, "That is too long", f"Please use at most {LONGEST_TEXT:,} characters.")
        return text

    def number(self, name: str, least: float, most: float) -> float | None:
        if name not in self.form:
            return None
        try:
            value = float(self.form[name])
        except ValueError:
            value = math.nan
        if not least <= value <= most:
            raise _bad_form()
        return value

    def whole(self, name: str, least: int, most: int) -> int | None:
        value = self.number(name, least, most)
        if value is not None and not value.is_integer():
            raise _bad_form()
        return None if value is None else int(value)

    def cookie(self, name: str) -> str:
        return self.request.cookies.get(self._named(name), "")

    def secret(self, name: str) -> str | None:
        return value if SECRET.fullmatch(value := self.cookie(name)) else None

    def keep(self, name: str, value: str, seconds: int = _YEAR) -> None:
        self._cookies[name] = value, seconds

    def drop(self, name: str) -> None:
        self.keep(name, "", 0)

    def page(self, template: str, status: int = 200, **values: Any) -> Response:
        look = {name: self.cookie(name) if self.cookie(name) in LOOKS[name] else _USUAL_LOOK[name] for name in LOOKS}
        usual = {"look": look, "looks": LOOKS, "longest": LONGEST_TEXT, "once": secrets.token_hex(16)}
        html = _TEMPLATES.get_template(f"{template}.html").render(usual | {"story": None, "here": None} | values)
        return HTMLResponse(html.lstrip(), status)

    def message(self, status: int, heading: str, text: str, **values: Any) -> Response:
        usual = {"links": (), "erased": None, "unsent": self.form.get("comment") or self.form.get("limits")}
        return self.page("message", status, heading=heading, text=text, **usual | values)

    def finished(self, response: Response) -> Response:
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        # Lax, so that a link in a message finds the reader's place.
        for name, (value, seconds) in self._cookies.items():
            response.set_cookie(
                self._named(name), value, seconds, secure=self._is_secure, httponly=True, samesite="lax"
            )
        return response

    def _named(self, name: str) -> str:
        """No other host, not even a subdomain, can set a cookie with this prefix."""
        return f"{'__Host-' if self._is_secure else ''}readerloop.{name}"


def _bad_form() -> RefusalError:
    return RefusalError(422, "That form could not be read", "Nothing was changed. Go back, reload and try again.")
