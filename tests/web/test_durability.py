import gc
import os
import re
import sqlite3
import sys
from contextlib import suppress
from unittest.mock import Mock

import psutil
import pytest

from benchmarks.serving import kill
from hmmweb.background import processes
from hmmweb.background.locks import is_held
from hmmweb.jobs import trainer
from tests.drills import full_disk, kills
from tests.drills.corpus import words_corpus
from tests.web.training import upload, wait_for

RESULT = {"text": "北京", "model": "zh-words"}
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Needs gunicorn and Linux's tools")


@linux_only
def test_what_was_acknowledged_survives_kills_under_two_workers(tmp_path):
    counts = kills.drill(tmp_path, ["trainer", "worker", "server", "trainer"], seed=0)
    assert counts["links"] > 0
    assert counts["models"].total() > 0


@linux_only
def test_a_full_disk_refuses_new_data_and_loses_none(tmp_path):
    if not full_disk.can_mount(tmp_path):
        pytest.skip("Mounting a small file system needs root")
    assert full_disk.drill(tmp_path)["refused"] > 0


def test_a_trainer_that_finds_the_disk_full_is_not_replaced_at_once(make_app, monkeypatch):
    app = make_app(max_running_jobs=0)
    lock = (
        app.config["SETTINGS"].data / "models" / upload(app.test_client()).json["id"] / "job.lock"
    )
    monkeypatch.setattr(trainer, "transaction", Mock(side_effect=sqlite3.OperationalError))
    monkeypatch.setattr(processes, "_spawn", lambda *_, **__: pytest.fail("started again"))
    with app.app_context(), suppress(sqlite3.OperationalError):
        trainer.main("1")
    gc.collect()  # A real trainer's lock goes with its process.
    assert trainer.transaction.called and not is_held(lock)
    processes.launch(lock, "hmmweb.jobs.trainer", "1")


def test_a_full_data_folder_refuses_new_data_and_deletes_nothing(client, make_app):
    url = client.post("/api/results", json=RESULT).json["url"]
    full = make_app(max_data_bytes=1000).test_client()
    for reply in full.post("/api/results", json=RESULT), upload(full):
        assert reply.status_code == 413
        assert "data folder is full" in reply.json["error"]
    assert full.get(f"{url}.json").json["text"] == "北京"


def test_what_a_crash_left_is_swept_once_it_is_old(make_app, tmp_path):
    kept = upload(make_app(max_running_jobs=0).test_client()).json["id"]
    models = tmp_path / "data" / "models"
    for name in "abandoned", "being-written":
        (models / name).mkdir()
    for name in "abandoned", kept:
        os.utime(models / name, (0, 0))
    make_app(max_running_jobs=0)
    assert {folder.name for folder in models.iterdir()} == {kept, "being-written"}


@linux_only
def test_a_killed_trainer_shows_as_failed_with_a_retry(client):
    model = upload(client, words_corpus(20_000)).json
    wait_for(client, model["id"], lambda model: model["status"] != "queued")
    children = [child.as_dict(["pid", "cmdline"]) for child in psutil.Process().children()]
    kill(
        [
            psutil.Process(c["pid"])
            for c in children
            if "hmmweb.jobs.trainer" in (c["cmdline"] or ())
        ]
    )
    page = client.get(model["page"]).text
    assert "the process was killed" in page
    assert client.get(f"{model['page']}/model.npz").status_code == 404
    client.post(re.search(r'action="([^"]*/retry)"', page)[1])
    assert wait_for(client, model["id"])["status"] == "ready"
