"""`trellis prepare` itself. tests/drills/install.py runs it in full, on a new install."""

import os

import pytest
from click.testing import CliRunner

from hmmcore.model.loading import TRAINED
from hmmweb.commands import main
from hmmweb.server import rehearsal, warming


@pytest.fixture
def prepare(tmp_path, monkeypatch):
    """Runs the command with processes that only name their tasks."""

    def finish(self, on_done):
        for task in warming.server_tasks(self._models) | warming.library_tasks(self._models):
            on_done(task)

    monkeypatch.setattr(rehearsal.Rehearsal, "finish", finish)
    monkeypatch.setenv("TRELLIS_CACHE", str(tmp_path / "cache"))
    return lambda *models: CliRunner().invoke(main, ["prepare", *models])


def is_rehearsed():
    again = []
    rehearsal.unless_rehearsed(lambda: again.append(True))
    return not again


def test_it_counts_its_steps_and_spares_the_server_a_rehearsal(prepare):
    result = prepare()
    steps = [line for line in result.stderr.splitlines() if line.startswith("[")]
    assert steps[-1].startswith(f"[{len(steps)}/{len(steps)}]")
    assert all(f"] {name}: calls" in result.stderr for name in TRAINED)
    assert os.environ["TRELLIS_CACHE"] in result.stdout and is_rehearsed()


def test_it_prepares_only_the_models_named(prepare):
    result = prepare("zh-pos-textbook")
    assert "zh-pos: calls" in result.stderr and "en-news" not in result.stderr
    assert not is_rehearsed()


def test_it_refuses_an_unknown_model_and_a_folder_that_it_cannot_write(prepare, tmp_path):
    assert "zh-nouns is not a built-in model" in prepare("zh-nouns").stderr
    (tmp_path / "cache").rmdir()
    (tmp_path / "cache").touch()
    result = prepare()
    assert result.exit_code == 1 and "Cannot write to" in result.stderr
