"""Many requests may wait on the network, while only a few work and so take memory."""

import io
import threading
from collections.abc import Iterator
from typing import IO, Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.wsgi import get_content_length

TURNS = 16
LARGE_TURNS = 4
"""Large requests have their own turns, so that books neither fill the memory nor hold up others."""
LARGE_BYTES = 1 << 20


class TakingTurns:
    """A request gives up its turn whenever it waits for its client to send or to take bytes."""

    def __init__(self, app: WSGIApplication, turns: int = TURNS) -> None:
        self._app, self._turns = app, threading.Semaphore(turns)
        self._large_turns = threading.Semaphore(LARGE_TURNS)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterator[bytes]:
        is_large = (get_content_length(environ) or 0) > LARGE_BYTES
        turns = self._large_turns if is_large else self._turns
        environ["wsgi.input"] = _Body(environ["wsgi.input"], turns)
        with turns:
            reply = self._app(environ, start_response)
        try:
            pieces = iter(reply)
            while True:
                with turns:
                    piece = next(pieces, None)
                if piece is None:
                    return
                yield piece
        finally:
            if hasattr(reply, "close"):
                reply.close()


class _Body(io.RawIOBase):
    def __init__(self, stream: IO[bytes], turns: threading.Semaphore) -> None:
        self._stream, self._turns = stream, turns

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._turns.release()
        try:
            data = self._stream.read(len(buffer))
        finally:
            self._turns.acquire()
        buffer[: len(data)] = data
        return len(data)
