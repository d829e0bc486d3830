"""Long work asks here, between its parts, whether anyone is still waiting for it."""

import socket

from flask import has_request_context, request
from werkzeug.exceptions import ClientDisconnected


def stop_if_client_left() -> None:
    if has_request_context() and _has_left():
        raise ClientDisconnected


def _has_left() -> bool:
    if ask_waitress := request.environ.get("waitress.client_disconnected"):
        return ask_waitress()
    try:
        connection = request.environ["gunicorn.socket"]
        return not connection.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
    except (KeyError, BlockingIOError):  # Another server, or a client that is there and silent.
        return False
    except OSError:
        return True
