"""Run the app under a production server, warm before it takes its first request."""

import ctypes
import gc
import multiprocessing
import os
import socket
import sys
from collections.abc import Callable
from dataclasses import replace

from flask import Flask

import hmmcore
from hmmcore.errors import InputError
from hmmweb.factory import create_app
from hmmweb.pages.explain import PANELS
from hmmweb.settings import Settings
from hmmweb.store.catalog import built_in_models

# A slow upload holds a thread, not a worker.
THREADS = 16
M_ARENA_MAX = -8
YOUNG_OBJECTS = 700
WARMING_TEXT = {"zh": "今天北京的天气很好👍🏽 www.example.org", "en": "It rained in London 👍"}


def serve(settings: Settings, host: str, port: int, workers: int | None = None) -> None:
    address = _free_address(host, port)
    gc.set_threshold(YOUNG_OBJECTS)  # Commands collect seldom, but each page leaves cycles behind.
    app = create_app(settings)
    print("Loading the models. The first start compiles them, in about a minute.", flush=True)

    def announce() -> None:
        print(f"Trellis is running at http://{address}/ (Ctrl-C stops it)", flush=True)

    if sys.platform == "win32":
        warm(app)
        _run_waitress(app, address, announce)
    else:
        _warm_for_forking(app)
        _run_gunicorn(app, address, announce, workers or min(os.cpu_count() or 1, 4))


def warm(app: Flask) -> None:
    """Ask what visitors will, so that models, kernels and templates are ready for the first."""
    client = app.test_client()
    for model in built_in_models():
        query = {"text": WARMING_TEXT[model.language], "model": model.id}
        if model.kind == "textbook":
            client.post("/", data=query)
            continue
        for settings in {}, {"dictionary": "北京\n天气 5"}, {"pin": "[0, 2, null]"}:
            for view in "text", "index":
                client.post(f"/?view={view}", data=query | settings)
        for panel in PANELS:
            client.post(f"/explain/{panel}", data=query | {"start": "0", "end": "1"})
    client.get("/lab")
    # So cold a model underflows, and takes the sums that work in logarithms.
    replace(hmmcore.load("zh-words"), temperature=0.001).analyze(WARMING_TEXT["zh"])
    hmmcore.HMM([1], [[1]], [[1e-300, 1]]).baum_welch([[0, 1]], iterations=1)


def _warm_for_forking(app: Flask) -> None:
    """Leave as little in memory as possible, since every worker inherits it."""
    # Compiling leaves some 300 MB behind, so a process that then exits fills the disk caches.
    rehearsal = multiprocessing.get_context("fork").Process(target=warm, args=[app])
    rehearsal.start()
    rehearsal.join()
    warm(app)
    gc.collect()
    gc.freeze()  # Workers share these pages only while the collector leaves them alone.
    libc = ctypes.CDLL(None)
    if hasattr(libc, "malloc_trim"):  # glibc keeps what was freed, in an arena for each thread.
        libc.malloc_trim(0)
        libc.mallopt(M_ARENA_MAX, 1)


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
