"""Uploads kept for their owner, and long work on them."""

import threading
import time
from io import BytesIO

import pytest

from hmmcore.errors import InputError
from hmmweb.store import uploads, work


def visit(app, who="a"):
    headers = {"Authorization": f"Bearer {who * 16}", "HX-Request": "true"}
    return app.test_request_context(headers=headers)


def keep():
    return uploads.keep("table", "表.csv", {"data": BytesIO(b"abc")}, sheet=2)


def test_only_its_owner_finds_or_closes_an_upload(app):
    with visit(app):
        kept = keep()
    with visit(app, "b"):
        uploads.close(kept.id)
        with pytest.raises(InputError, match="no longer"):
            uploads.find(kept.id, "table")
    with visit(app):
        found = uploads.find(kept.id, "table")
        assert (found.name, found.details) == ("表.csv", {"sheet": 2})
        assert (found.folder / "data").read_bytes() == b"abc"
        uploads.close(kept.id)
    assert not kept.folder.exists()


def test_any_request_a_day_later_deletes_it(app, monkeypatch):
    with visit(app):
        kept = keep()
    app.test_client().get("/api")
    assert kept.folder.exists()
    tomorrow = time.time() + uploads.KEPT_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    app.test_client().get("/api")
    assert not kept.folder.exists()


def test_another_worker_sees_the_progress_and_the_work_is_done_once(make_app, monkeypatch):
    monkeypatch.setattr(work, "PATIENCE_SECONDS", 0)
    halfway, may_finish, runs = threading.Event(), threading.Event(), []

    def write(path, report):
        runs.append(report(0.5))
        halfway.set()
        may_finish.wait(30)
        path.write_text("done")

    with visit(make_app()), pytest.raises(work.UnfinishedError):
        work.result(kept := keep(), "count", "key", write)
    halfway.wait(30)
    with visit(make_app()):
        with pytest.raises(work.UnfinishedError) as unfinished:
            work.result(kept, "count", "key", write)
        may_finish.set()
        assert work.result(kept, "count", "key", write, wait=True).read_text() == "done"
    assert (unfinished.value.share, len(runs)) == (0.5, 1)


def test_a_refusal_reaches_the_page_and_closing_stops_the_work(app, monkeypatch):
    monkeypatch.setattr(work, "PATIENCE_SECONDS", 0)
    started, stopped = threading.Event(), threading.Event()

    def refuse(path, report):
        raise InputError("The file %(name)s is empty.", name="a.txt")

    def endless(path, report):
        started.set()
        try:
            while True:
                report(0.1)
                time.sleep(0.01)
        finally:
            stopped.set()

    with visit(app):
        kept = keep()
        with pytest.raises(InputError, match=r"a\.txt is empty"):
            work.result(kept, "count", "one", refuse, wait=True)
        with pytest.raises(work.UnfinishedError):
            work.result(kept, "count", "two", endless)
        started.wait(30)
        uploads.close(kept.id)
    assert stopped.wait(30)
