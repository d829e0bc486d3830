"""What has expired is deleted on starting, and then by the first request of each minute."""

import sqlite3
import time
from contextlib import suppress

from flask import Flask, current_app

from hmmweb.store import uploads, user_models

SWEEP_SECONDS = 60


def init_app(app: Flask) -> None:
    app.before_request(_sweep_when_due)
    with app.app_context():
        _sweep_when_due()


def _sweep_when_due() -> None:
    if time.time() >= current_app.config.get("NEXT_SWEEP", 0):
        current_app.config["NEXT_SWEEP"] = time.time() + SWEEP_SECONDS
        for sweep in uploads.sweep, user_models.sweep:
            with suppress(OSError, sqlite3.OperationalError):  # A full disk must fail no request.
                sweep()
