"""A real `trellis serve` on loopback and a client for it, for the benchmark and the drills."""

import io
import json
import os
import subprocess
import sys
import time
from contextlib import closing, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import psutil
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart


class Reply(NamedTuple):
    status: int
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body)


@dataclass(frozen=True)
class Client:
    port: int
    headers: dict[str, str] = field(default_factory=dict)

    def send(self, method: str, url: str, body: bytes | None = None, kind: str = "") -> Reply:
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=300)) as connection:
            headers = self.headers | ({"Content-Type": kind} if kind else {})
            connection.request(method, urlsplit(url).path, body, headers)
            response = connection.getresponse()
            return Reply(response.status, response.read())

    def get(self, url: str) -> Reply:
        return self.send("GET", url)

    def post(self, url: str, **fields: Any) -> Reply:
        return self.send("POST", url, json.dumps(fields).encode(), "application/json")

    def upload(self, url: str, content: bytes, field: str = "corpus") -> Reply:
        boundary, body = encode_multipart({field: FileStorage(io.BytesIO(content), field)})
        return self.send("POST", url, body, f"multipart/form-data; boundary={boundary}")

    def wait_for(self, url: str, seconds: float = 300) -> dict[str, Any]:
        """Poll a model's status until its job has ended."""
        deadline = time.monotonic() + seconds
        while (model := self.get(url).json)["status"] in ("queued", "running"):
            if time.monotonic() > deadline:
                raise TimeoutError(f"Still {model['status']} after {seconds} seconds")
            time.sleep(0.1)
        return model


class Server:
    """Runs in `folder`, with its data and its log there. Use it as a context manager."""

    def __init__(self, folder: Path, *options: str, python: str = sys.executable, **settings: Any):
        self.folder = folder.resolve()
        self.log = folder / "server.log"
        self.command = [python, "-c", "from hmmweb.commands import run; run()", "serve", *options]
        self.environment = os.environ | {
            f"TRELLIS_{name.upper()}": str(value) for name, value in settings.items()
        }
        self.port = 0

    def start(self, until_ready: bool = True) -> None:
        """Start, on the same port as last time, and return once it listens or is ready."""
        with self.log.open("a") as log:
            self.process = psutil.Popen(
                [*self.command, "--data", "data", "--port", str(self.port)],
                cwd=self.folder,
                env=self.environment,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        with self.process.stdout as lines:
            address = next((line for line in lines if "http://" in line), None)
            is_up = not until_ready or any("is ready" in line for line in lines)
        if address is None or not is_up:
            raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")
        self.port = int(address.rpartition(":")[2].partition("/")[0])

    def workers(self) -> list[psutil.Process]:
        return self.process.children()

    def trainers(self) -> list[psutil.Process]:
        """They are detached, so this server's own are known by the folder that they run in."""
        return [
            process
            for process in psutil.process_iter(["cmdline", "cwd"])
            if process.info["cwd"] == str(self.folder)
            and "hmmweb.jobs.trainer" in (process.info["cmdline"] or ())
        ]

    def kill(self) -> None:
        """Kill the master and its workers with no warning. Trainers live on."""
        self.process.suspend()  # So that it forks no new worker meanwhile.
        kill([*self.workers(), self.process])
        self.process.wait()

    def __enter__(self) -> "Server":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        kill(self.trainers())


def kill(processes: list[psutil.Process]) -> None:
    """Kill them and wait until they have let go of their ports and locks."""
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
            while process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1:
                time.sleep(0.005)
