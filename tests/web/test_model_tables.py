"""Users' models in a worker: where their tables are kept, and how long a text they take."""

import gc
import io
import weakref

import pytest

import hmmcore
from hmmweb.database.room import size_of
from hmmweb.settings import STATIC
from hmmweb.store import model_tables, user_models
from hmmweb.store.catalog import find_model, most_characters

TEXT = "我们学习语言，他们研究生命的起源。"


@pytest.fixture(scope="module")
def trained():
    return hmmcore.train(hmmcore.read_corpus(STATIC / "samples" / "words.txt"))


@pytest.fixture(autouse=True)
def every_model_is_large(monkeypatch):
    monkeypatch.setattr(model_tables, "_is_small", lambda file: False)
    monkeypatch.setattr(model_tables, "RESIDENT_FILE_BYTES", 0)


def store(model):
    files = {user_models.MODEL_FILE: io.BytesIO(model.to_bytes())}
    return user_models.create(files, "mine", owner="someone", status="ready")


def test_tables_are_derived_once_and_an_unused_model_is_let_go(app, trained, monkeypatch):
    with app.app_context():
        first, second = store(trained), store(trained)
        for stored in first, second:
            model_tables.prepare(stored.path)
        monkeypatch.setattr(model_tables, "_derive", lambda _: pytest.fail("derived again"))
        gc.disable()
        try:
            for stored, other in (first, second), (second, first), (first, second):
                assert find_model(stored.id).analyze(TEXT).spans == trained.analyze(TEXT).spans
                scorers = weakref.ref(find_model(stored.id).scorers)
                assert scorers() is not None
                find_model(other.id)
                assert scorers() is None
        finally:
            gc.enable()


def test_the_oldest_tables_make_way(app, trained, monkeypatch):
    with app.app_context():
        old, new = store(trained), store(trained)
        model_tables.prepare(old.path)
        size = size_of(old.folder / "tables")
        share = 1.1 * size / app.config["SETTINGS"].max_data_bytes
        monkeypatch.setattr(model_tables, "SHARE_OF_DATA", share)
        model_tables.prepare(new.path)
        assert size_of(old.folder / "tables") < size / 2 < size_of(new.folder / "tables")


def test_a_full_data_folder_stops_no_model(make_app, trained):
    with make_app().app_context():
        stored = store(trained)
    with make_app(max_data_bytes=1).app_context():
        assert find_model(stored.id).cut(TEXT) == trained.cut(TEXT)
        assert size_of(stored.folder / "tables") == 0


def test_a_model_of_many_labels_takes_a_shorter_text(make_app, trained, tmp_path):
    (tmp_path / "many").write_text(
        "".join(f"北 B-T{n}\n京 I-T{n}\n好 O\n\n" for n in range(40)), "utf-8"
    )
    many = hmmcore.train(hmmcore.read_corpus(tmp_path / "many"), kind="textbook")
    app = make_app(max_text_characters=1000)
    with app.app_context():
        plain, costly = store(trained).id, store(many).id
        assert most_characters(plain) == most_characters("auto") == 1000
        assert 300 < most_characters(costly) < 400
    ask = app.test_client().post
    assert ask("/api/analyze", json={"text": "好" * 300, "model": costly}).status_code == 200
    assert ask("/api/analyze", json={"texts": ["好" * 200] * 2, "model": costly}).status_code == 413
    assert ask("/", data={"text": "好" * 400, "model": costly}).status_code == 413
