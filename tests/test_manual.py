"""The examples in the manual's pages on the library and the commands."""

import doctest
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from hmmweb.commands import COMMANDS, main

DOCS = Path(__file__).parents[1] / "docs"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_library_examples_give_what_they_show():
    failed, tried = doctest.testfile(
        str(DOCS / "library.md"), False, optionflags=doctest.ELLIPSIS, encoding="utf-8"
    )
    assert tried > 10
    assert not failed


def test_the_command_examples_give_what_they_show():
    page = (DOCS / "commands.md").read_text(encoding="utf-8")
    examples = re.findall(r"^\$ (.*)\n((?:[^$`].*\n)*)", page, re.MULTILINE)
    assert len(examples) > 5
    for command, shown in examples:
        match shlex.split(command):
            case ["echo", text, ">", name]:
                Path(name).write_text(text + "\n", encoding="utf-8")
            case ["echo", text, "|", "trellis", *arguments]:
                output = CliRunner().invoke(main, arguments, input=text + "\n").output
                checker = doctest.OutputChecker()
                assert checker.check_output(shown, output.rstrip() + "\n", doctest.ELLIPSIS), output
            case _:
                pytest.fail(f"Cannot run {command}")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_is_in_the_manual(command):
    assert f"`{command}`" in (DOCS / "commands.md").read_text(encoding="utf-8")
