"""This module says who is asking, and has the guards that every request passes."""

import hashlib
import hmac
import ipaddress
import mimetypes
import secrets
import sqlite3
import time
from datetime import timedelta
from typing import Any, Literal
from urllib.parse import urlsplit

from filelock import FileLock
from flask import Flask, Response, abort, current_app, request, session
from flask.sessions import SecureCookieSessionInterface
from flask_babel import gettext as _
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.sansio.utils import host_is_trusted

from hmmcore.files import write_file
from hmmweb.database.connection import transaction
from hmmweb.failures import full_disk_error, is_full_disk, log_without_text
from hmmweb.settings import Settings, current_settings

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    # The address of a link or a model is its key, so other sites must not be told it.
    "Referrer-Policy": "same-origin",
    "Vary": "HX-Request, Accept-Language, Cookie",  # These decide a reply's form and language.
    "X-Content-Type-Options": "nosniff",
}
STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
RATE_WINDOW_SECONDS = 60
SHORTEST_TOKEN = 16


def init_app(app: Flask, settings: Settings) -> None:
    """Install the guards. Call it after `database.init_app`, which makes the data folder."""
    key = _secret_key(settings)
    app.config.update(
        SECRET_KEY=key,
        # Cookies ignore the port, so two servers on one host would overwrite each other's owners.
        SESSION_COOKIE_NAME=f"trellis_{hashlib.sha256(key).hexdigest()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=timedelta(days=400),  # The longest that browsers allow.
        MAX_CONTENT_LENGTH=settings.max_request_bytes,
        MAX_FORM_MEMORY_SIZE=settings.max_request_bytes,
    )
    app.session_interface = _SessionsWhereMounted()
    # Each proxy adds to X-Forwarded-For, but the other headers may be set once and passed on, and
    # ProxyFix ignores one with too few values. So the outermost value that there is wins.
    for hops in range(settings.proxies, 0, -1):
        x_for = hops if hops == settings.proxies else 0
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for, hops, hops, x_prefix=hops)  # type: ignore[method-assign]
    # Windows's registry may call these text/plain, which `nosniff` would then block.
    for suffix, kind in STATIC_TYPES.items():
        mimetypes.add_type(kind, suffix)
    app.log_exception = log_without_text  # type: ignore[method-assign]
    app.before_request(_refuse_unknown_host)
    app.before_request(_refuse_cross_site_post)
    app.after_request(_add_headers)
    app.register_error_handler(OSError, _explain_full_disk)
    app.register_error_handler(sqlite3.OperationalError, _explain_full_disk)


def owner_token() -> str:
    """Return the client's secret, from `Authorization: Bearer` or a cookie made on demand."""
    if (credentials := request.authorization) and credentials.type == "bearer":
        if len(credentials.token or "") < SHORTEST_TOKEN:
            abort(400, _("That is not an owner token. Use the one that came with your model."))
        return str(credentials.token)
    if "owner" not in session:
        session["owner"] = secrets.token_urlsafe(24)
        session.permanent = True
    return session["owner"]


def owner() -> str:
    """Return what rows store to name this client. It cannot be turned back into the token."""
    return hashlib.sha256(owner_token().encode()).hexdigest()


def rate_limit(action: Literal["trainings", "shares", "corrections"]) -> None:
    """Count one action, or refuse it. Dropping the cookie escapes only to the address's limit."""
    settings = current_settings()
    limit = getattr(settings, f"{action}_per_minute")
    address = hmac.digest(
        current_app.config["SECRET_KEY"], str(request.remote_addr).encode(), "sha256"
    ).hex()
    now = time.time()
    with transaction() as connection:
        connection.execute("DELETE FROM actions WHERE time < ?", [now - RATE_WINDOW_SECONDS])
        for client, allowed in (owner(), limit), (address, limit * settings.clients_per_address):
            (done,) = connection.execute(
                "SELECT count(*) FROM actions WHERE client = ? AND action = ?", [client, action]
            ).fetchone()
            if done >= allowed:
                message = _(
                    "Too many requests: the limit is %(limit)s a minute. Try again shortly.",
                    limit=allowed,
                )
                abort(429, message, retry_after=RATE_WINDOW_SECONDS)
            connection.execute("INSERT INTO actions VALUES (?, ?, ?)", [client, action, now])


def require_uploads() -> None:
    if not current_settings().uploads:
        abort(403, _("Training and importing models are turned off on this server."))


def _secret_key(settings: Settings) -> bytes:
    path = settings.data / "secret_key"
    if not path.exists():
        with FileLock(path.with_suffix(".lock")):  # Workers may start together.
            if not path.exists():
                write_file(path, secrets.token_hex(32).encode())
    return path.read_bytes()


class _SessionsWhereMounted(SecureCookieSessionInterface):
    """This session's cookie keeps to the app's sub-path, and to HTTPS where that is in use."""

    _signer: Any = None

    def get_signing_serializer(self, app: Flask) -> Any:
        """Return one signer for all requests, where Flask would make a new one for each."""
        self._signer = self._signer or super().get_signing_serializer(app)
        return self._signer

    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root or "/"

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def _refuse_unknown_host() -> None:
    """Stop DNS rebinding. It needs a name, so a numeric address is always answered."""
    if host_is_trusted(request.host, ["localhost", *current_settings().hosts]):
        return
    try:
        ipaddress.ip_address(urlsplit(f"//{request.host}").hostname or "")
    except ValueError:
        abort(400, _("This server does not answer to that host name. Add it to TRELLIS_HOSTS."))


def _refuse_cross_site_post() -> None:
    """Browsers say where a request comes from. Other clients send neither header, and may pass."""
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return
    if site := request.headers.get("Sec-Fetch-Site"):
        allowed = site in ("same-origin", "none")
    else:
        allowed = request.origin is None or request.origin.partition("://")[2] == request.host
    if not allowed:
        abort(403, _("This request came from another site, so it was refused."))


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response


def _explain_full_disk(error: Exception) -> Any:
    if not is_full_disk(error):
        raise error
    return current_app.handle_user_exception(full_disk_error())
