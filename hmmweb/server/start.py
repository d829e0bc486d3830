"""Run the app under a production server, which listens at once and prepares meanwhile."""

import gc
import os
import socket
import sys
from typing import Any

from flask import Flask

from hmmcore.errors import InputError
from hmmweb.factory import create_app
from hmmweb.server.preparation import Preparation, say_listening, say_ready
from hmmweb.server.turns import TURNS, TakingTurns
from hmmweb.server.warming import warm
from hmmweb.settings import Settings

YOUNG_OBJECTS = 700


def serve(settings: Settings, host: str, port: int, workers: int | None = None) -> None:
    address = _free_address(host, port)
    gc.set_threshold(YOUNG_OBJECTS)  # Commands collect seldom, but each page leaves cycles behind.
    app = create_app(settings)

    if sys.platform == "win32":
        server = _waitress(app, address)
        preparation = Preparation(app)
        preparation.start(then=lambda: (warm(app), preparation.end(), say_ready()))
        say_listening(address)
        server.run()
    else:
        from hmmweb.server.forking import ForkingServer

        app.wsgi_app = TakingTurns(app.wsgi_app)  # type: ignore[method-assign]
        workers = workers or min(os.cpu_count() or 1, 4)
        ForkingServer(app, address, workers).run()


def _free_address(host: str, port: int) -> str:
    """Try the port first: gunicorn would retry a taken one, and then not say what to do."""
    family, shown = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        with socket.create_server((host, port), family=family) as probe:
            return f"{shown}:{probe.getsockname()[1]}"
    except OSError as error:
        raise InputError(
            "Cannot listen on %(address)s (%(reason)s). Choose another with --host or --port.",
            address=f"{shown}:{port}",
            reason=str(error.strerror).partition(" (")[0],
        ) from None


def _waitress(app: Flask, address: str) -> Any:
    """Returns a waitress server, which reads a whole request before it gives it a thread."""
    from waitress import create_server

    return create_server(
        app,
        listen=address,
        threads=TURNS,
        connection_limit=400,  # Windows can watch 512 sockets at once.
        channel_request_lookahead=1,  # Lets it notice a client that has left.
        # The app itself decides whether to believe X-Forwarded headers.
        clear_untrusted_proxy_headers=False,
    )
