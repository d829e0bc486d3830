"""Run the app under a production server, warm before it takes its first request."""

import gc
import os
import socket
import sys
from collections.abc import Callable

from flask import Flask

import hmmcore
from hmmcore.errors import InputError
from hmmweb.factory import create_app
from hmmweb.settings import Settings

# A slow upload holds a thread, not a worker.
THREADS = 16
WARMING_TEXT = {"zh": "今天北京的天气很好。", "en": "It rained in London today."}


def serve(settings: Settings, host: str, port: int, workers: int | None = None) -> None:
    address = _free_address(host, port)
    app = create_app(settings)
    print("Loading the models. The first start also compiles, which takes longer.", flush=True)
    warm(app)

    def announce() -> None:
        print(f"Trellis is running at http://{address}/ (Ctrl-C stops it)", flush=True)

    if sys.platform == "win32":
        _run_waitress(app, address, announce)
    else:
        _run_gunicorn(app, address, announce, workers or min(os.cpu_count() or 1, 4))


def warm(app: Flask) -> None:
    """Load every built-in model, compile the kernels, and render each page once."""
    for name in hmmcore.BUILT_IN:
        model = hmmcore.load(name)
        text = WARMING_TEXT[model.language]
        model.analyze(text)
        model.spans(text)
        model.readings(text)
    for path in "/", "/lab":
        app.test_client().get(path)
    # Forked workers share these pages of memory only while the collector leaves them alone.
    gc.freeze()


def _free_address(host: str, port: int) -> str:
    """Try the port now, so that a taken one is reported before the wait for the models."""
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


def _run_gunicorn(app: Flask, address: str, announce: Callable[[], None], workers: int) -> None:
    from gunicorn.app.base import BaseApplication

    options = {
        "bind": address,
        "workers": workers,
        "threads": THREADS,
        "timeout": 120,
        "graceful_timeout": 5,
        "loglevel": "warning",
        "control_socket_disable": True,
        "when_ready": lambda _arbiter: announce(),
    }

    class Server(BaseApplication):
        def load_config(self) -> None:
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> Flask:
            return app

    Server().run()


def _run_waitress(app: Flask, address: str, announce: Callable[[], None]) -> None:
    from waitress import create_server

    # The app itself decides whether to believe X-Forwarded headers, so waitress must keep them.
    server = create_server(
        app, listen=address, threads=THREADS, clear_untrusted_proxy_headers=False
    )
    announce()
    server.run()
