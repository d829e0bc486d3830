"""The server answers while the models are still being prepared, and tells visitors so."""

import os
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Request, Response, make_response, render_template
from werkzeug.test import Client

from hmmcore.native.folders import watchers
from hmmweb.server.rehearsal import Rehearsal, RehearsalError, unless_rehearsed

PATIENCE_SECONDS = 2
"""A browser may wait this long for a page before it is told why."""
_NEED_NO_MODEL = ("/static/", "/health")


class Preparation:
    """A preparation stands in front of the app until `end`.

    This process prepares the first page, and then whatever a visitor asks for. Others prepare
    everything on disk. Programs wait for their answers, and browsers get a page that tries again.
    """

    def __init__(self, app: Flask) -> None:
        self._app, self._answer = app, app.wsgi_app
        self._has_first_page = threading.Event()
        self._pool = ThreadPoolExecutor(16)
        self._late: dict[str, Future[Response]] = {}
        """These pages are being made. They are kept by address, so a retry starts no work twice."""
        app.wsgi_app = self  # type: ignore[method-assign]
        app.config["PREPARING"] = True

    def start(self, then: Callable[[], object]) -> None:
        """Starts preparing in a thread, which calls `then` when the caches on disk are full."""

        def prepare() -> None:
            rehearsal = Rehearsal()
            watchers.append(rehearsal.start_beside_first_page)
            self.prepare_first_page()
            watchers.remove(rehearsal.start_beside_first_page)
            with suppress(RehearsalError):  # `then` has more to do.
                unless_rehearsed(rehearsal.finish)
                if rehearsal.is_running:  # The cache's note was wrong.
                    rehearsal.finish()
            then()

        threading.Thread(target=prepare, daemon=True).start()

    def prepare_first_page(self) -> None:
        try:
            Client(self._answer).get("/", buffered=True)
        finally:
            self._has_first_page.set()

    def end(self) -> None:
        self._app.wsgi_app = self._answer  # type: ignore[method-assign]
        self._app.config["PREPARING"] = False

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        request = Request(environ, populate_request=False)
        if request.path.startswith(_NEED_NO_MODEL):
            return self._answer(environ, start_response)
        if request.method == "GET" and "text/html" in request.headers.get("Accept", ""):
            page = self._page_in_time(request) or self._waiting_page(environ)
            return page(environ, start_response)
        self._has_first_page.wait()
        return self._answer(environ, start_response)

    def _page_in_time(self, request: Request) -> Response | None:
        def make_page() -> Response:
            self._has_first_page.wait()
            return Response.from_app(self._answer, dict(request.environ), buffered=True)  # type: ignore[return-value]

        # A late page is only waited for, never sent: it may be another visitor's.
        if (late := self._late.get(request.full_path)) and wait([late], PATIENCE_SECONDS).not_done:
            return None
        page = self._pool.submit(make_page)
        if wait([page], PATIENCE_SECONDS).done:
            return page.result()
        self._late[request.full_path] = page
        return None

    def _waiting_page(self, environ: WSGIEnvironment) -> Response:
        with self._app.request_context(environ):
            headers = {"Refresh": "1", "Retry-After": "1", "Cache-Control": "no-store"}
            return make_response(render_template("preparing.html"), 503, headers)


def say_listening(address: str) -> None:
    _say(f"Trellis is running at http://{address}/ (Ctrl-C stops it)")
    _say("Preparing the models. A first start compiles them, and a page may wait for that.")


def say_ready() -> None:
    _say("Every model is ready.")


def _say(line: str) -> None:
    with suppress(OSError):  # Whoever started the server may have stopped reading.
        os.write(sys.stdout.fileno(), f"{line}\n".encode())
