"""Fill a real, small file system under a running server. Mounting one needs root.

python -m tests.drills.full_disk
"""

import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks.serving import Client, Server
from tests.drills.corpus import words_corpus
from tests.drills.kills import OWNER, UNLIMITED, Visitors, audit


@contextmanager
def small_disk(folder):
    folder.mkdir(exist_ok=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=12m", "tmpfs", folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def can_mount(folder):
    with suppress(subprocess.CalledProcessError, FileNotFoundError), small_disk(folder):
        return True
    return False


def fill(path):
    with suppress(OSError), path.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(4096))


def drill(folder):
    data = folder / "data"
    with small_disk(data), Server(folder, "--workers", "2", **UNLIMITED) as server:
        client = Client(server.port, OWNER)
        visitors = Visitors(client)
        visitors.share()
        visitors.train()
        (first,) = visitors.models
        assert client.wait_for(f"/api/models/{first}")["status"] == "ready"
        visitors.train()  # Its trainer is at work when the disk fills.

        fill(data / "filler")
        refusals = [
            client.post("/api/results", text="北京", model="zh-words"),
            client.upload("/api/models", words_corpus()),
        ]
        for reply in refusals:
            assert reply.status == 413, reply
            assert "disk is full" in reply.json["error"]
        while server.trainers():
            assert client.get(f"/api/models/{visitors.models[-1]}").status == 200
            time.sleep(0.1)
        server.kill()
        server.start()
        for url in *visitors.links, f"/models/{first}", "/models", "/health":
            assert client.get(url).status == 200, url

        (data / "filler").unlink()
        visitors.share()
        return {"refused": len(refusals), "models": audit(client, visitors, data)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        print("Nothing lost:", drill(Path(temporary)))
