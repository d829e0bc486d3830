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
    connection = request.environ.get("gunicorn.socket")
    if connection is None:
        return False
    try:
        return not connection.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
    except BlockingIOError:
        return False
    except OSError:
        return True
