"""This module runs gunicorn, with two generations of workers.

The first is one worker, which serves while it prepares. When the caches on disk are full, the
master loads them and forks the lasting workers, which share its memory. The first one then leaves,
with whatever it compiled.
"""

import ctypes
import gc
import logging
import os
import resource
import signal
import socket
import struct
from contextlib import suppress
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.util import close_graceful
from gunicorn.workers.gthread import ThreadWorker

from hmmcore.native.cache import return_freed_memory
from hmmweb.server.preparation import Preparation, say_listening, say_ready
from hmmweb.server.warming import warm

THREADS = 256
"""A worker has at most this many threads. A stalled client holds one, but no turn to work."""
STALLED_SECONDS = 60
LAST_REQUEST_SECONDS = 600
"""The first worker may stay this long to finish an upload that it has begun."""
OPEN_FILES = 8192
M_ARENA_MAX = -8


class ForkingServer(BaseApplication):
    def __init__(self, app: Flask, address: str, workers: int) -> None:
        self._app, self._address, self._workers = app, address, workers
        self._is_warm = self._has_announced = False
        _allow_many_files()
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": self._address,
            "workers": self._workers if self._is_warm else 1,
            "worker_class": _Worker,
            "threads": THREADS,
            "timeout": 120,
            "graceful_timeout": 5,
            "loglevel": "warning",
            "control_socket_disable": True,
            "when_ready": self._listening,
            "post_worker_init": self._worker_started,
            "child_exit": self._worker_left,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self._app

    def reload(self) -> None:
        """gunicorn calls this on SIGHUP, and then replaces its workers."""
        if not self._is_warm:
            warm(self._app)
            _shrink_for_forking()
            self._is_warm = True
        super().reload()

    def _listening(self, arbiter: Any) -> None:
        # Every connection inherits these. gunicorn's own timeout never frees a thread.
        for listener in arbiter.LISTENERS:
            for option in socket.SO_RCVTIMEO, socket.SO_SNDTIMEO:
                listener.setsockopt(
                    socket.SOL_SOCKET, option, struct.pack("ll", STALLED_SECONDS, 0)
                )
        say_listening(self._address)

    def _worker_started(self, worker: Any) -> None:
        worker.log.error_log.addFilter(_is_no_stall)
        if not self._is_warm:
            worker.cfg.set("graceful_timeout", LAST_REQUEST_SECONDS)
            Preparation(self._app).start(then=lambda: os.kill(worker.ppid, signal.SIGHUP))

    def _worker_left(self, _arbiter: Any, _worker: Any) -> None:
        if self._is_warm and not self._has_announced:
            self._has_announced = True
            say_ready()


class _Worker(ThreadWorker):
    def handle(self, conn: Any) -> Any:
        """Closes in the request's thread. The main one would wait 2 s on each stalled client."""
        stays_open = super().handle(conn)
        if not stays_open:
            with suppress(OSError):
                close_graceful(conn.sock.dup())
                conn.sock.shutdown(socket.SHUT_RD)
        return stays_open


def _is_no_stall(record: logging.LogRecord) -> bool:
    """A client that ran out of time is no fault of the server's."""
    return not (record.exc_info and record.exc_info[0] is BlockingIOError)


def _shrink_for_forking() -> None:
    """Leave as little in memory as possible, since every worker inherits it."""
    gc.collect()
    gc.freeze()  # Workers share these pages only while the collector leaves them alone.
    return_freed_memory()
    if hasattr(libc := ctypes.CDLL(None), "mallopt"):
        libc.mallopt(M_ARENA_MAX, 1)  # glibc would keep what is freed for each thread apart.


def _allow_many_files() -> None:
    """Each waiting client and each mapped table holds one, and macOS allows 256 by default."""
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if most == resource.RLIM_INFINITY else min(OPEN_FILES, most)
    if 0 <= allowed < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
