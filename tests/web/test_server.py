"""The production server: while it prepares, beside stalled clients, and after one has left."""

import shlex
import shutil
import socket
import sqlite3
import subprocess
import sys
import threading
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path

import pytest
from werkzeug.exceptions import ClientDisconnected
from werkzeug.test import Client

from benchmarks.load import STALLED_UPLOAD
from benchmarks.serving import Server
from hmmweb.http.departures import stop_if_client_left
from hmmweb.server import preparation
from hmmweb.server.turns import LARGE_BYTES, TakingTurns

BROWSER = {"Accept": "text/html,*/*"}
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows is served by waitress")


def test_a_browser_is_told_of_the_wait_and_a_program_waits(app, monkeypatch):
    monkeypatch.setattr(preparation, "PATIENCE_SECONDS", 0.05)
    preparing, client, replies = preparation.Preparation(app), app.test_client(), []
    program = threading.Thread(target=lambda: replies.append(app.test_client().get("/train")))
    program.start()
    for language, title in ("en", "Getting ready"), ("zh", "正在准备"):
        page = client.get("/train", headers=BROWSER | {"Accept-Language": language})
        assert (page.status_code, page.headers["Refresh"]) == (503, "1")
        assert title in page.text
    assert client.get("/static/trellis.css", headers=BROWSER).status_code == 200
    assert client.get("/health").json["preparing"] is True
    assert replies == []

    preparing.prepare_first_page()
    program.join()
    assert replies[0].status_code == 200
    monkeypatch.setattr(preparation, "PATIENCE_SECONDS", 60)
    assert "still being prepared" in client.get("/train", headers=BROWSER).text
    preparing.end()
    assert "still being prepared" not in client.get("/train", headers=BROWSER).text
    assert "preparing" not in client.get("/health").json


@posix_only
def test_one_worker_answers_beside_a_hundred_stalled_uploads(tmp_path):
    server = Server(tmp_path, "--workers", "1")
    server.start(until_ready=False)
    with ExitStack() as held:
        held.callback(server.kill)
        for _ in range(100):
            stalled = held.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            stalled.sendall(STALLED_UPLOAD)
        visitor = HTTPConnection("127.0.0.1", server.port, timeout=50)
        held.callback(visitor.close)
        visitor.request("GET", "/health")
        assert visitor.getresponse().status == 200


def test_waiting_for_a_client_takes_no_turn_and_working_does():
    is_stalled, go_on = threading.Event(), threading.Event()

    class Stalling:
        def read(self, size):
            is_stalled.set()
            go_on.wait()
            return b""

    def app(environ, start_response):
        environ["wsgi.input"].read(1)
        start_response("200 OK", [])
        return [b"free" if server._turns.acquire(blocking=False) else b"taken", b"!"]

    server = TakingTurns(app, turns=1)
    unread_reply = server({"wsgi.input": Stalling()}, lambda *_: None)
    upload = threading.Thread(target=next, args=[unread_reply], daemon=True)
    upload.start()
    is_stalled.wait()
    assert Client(server).get("/").text == "taken!"
    go_on.set()
    upload.join()
    assert Client(server).get("/").text == "taken!"
    assert Client(server).post("/", data=bytes(LARGE_BYTES + 1)).text == "free!"


@posix_only
def test_a_client_that_has_left_is_noticed(app):
    ours, theirs = socket.socketpair()
    with ours, app.test_request_context(environ_overrides={"gunicorn.socket": ours}):
        stop_if_client_left()
        theirs.close()
        with pytest.raises(ClientDisconnected):
            stop_if_client_left()
        gone = {"gunicorn.socket": ours}
        reply = app.test_client().post("/api/analyze", json={"text": "好"}, environ_base=gone)
        assert reply.status_code == ClientDisconnected.code


@pytest.mark.skipif(not shutil.which("sqlite3"), reason="The sqlite3 shell is not installed")
def test_the_documented_backup_waits_for_a_writer(app, tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text(encoding="utf-8")
    line = next(line for line in page.splitlines() if line.startswith("sqlite3 "))
    command = shlex.split(line.replace("/var/lib/trellis", "data").replace("/backup/", ""))
    with closing(sqlite3.connect(tmp_path / "data" / "trellis.db", isolation_level=None)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        writer.execute("INSERT INTO actions VALUES ('someone', 'share', 1)")
        backup = subprocess.Popen(command, cwd=tmp_path)
        with pytest.raises(subprocess.TimeoutExpired):
            backup.wait(0.3)
        writer.execute("COMMIT")
    assert backup.wait() == 0
    with closing(sqlite3.connect(tmp_path / "trellis.db")) as copy:
        assert copy.execute("SELECT client FROM actions").fetchall() == [("someone",)]
