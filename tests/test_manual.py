"""The examples in the README and in the manual's pages on the library and the commands."""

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


@pytest.mark.parametrize(
    ("page", "more_than"),
    [
        ("library.md", 10),
        ("discovery.md", 3),
        ("models.md", 3),
        ("collections.md", 5),
        ("redaction.md", 3),
        ("../README.md", 1),
    ],
)
def test_the_library_examples_give_what_they_show(page, more_than):
    failed, tried = doctest.testfile(
        str(DOCS / page), False, optionflags=doctest.ELLIPSIS, encoding="utf-8"
    )
    assert tried > more_than
    assert not failed


@pytest.mark.parametrize(("name", "more_than"), [("commands.md", 5), ("../README.md", 1)])
def test_the_command_examples_give_what_they_show(name, more_than):
    page = (DOCS / name).read_text(encoding="utf-8")
    examples = re.findall(r"^\$ (.*)\n((?:[^$`].*\n)*)", page, re.MULTILINE)
    assert len(examples) > more_than
    for command, shown in examples:
        match shlex.split(command):
            case ["echo", text, ">", file]:
                Path(file).write_text(text + "\n", encoding="utf-8")
            case ["echo", text, "|", "trellis", *arguments]:
                output = CliRunner().invoke(main, arguments, input=text + "\n").output
                checker = doctest.OutputChecker()
                assert checker.check_output(shown, output.rstrip() + "\n", doctest.ELLIPSIS), output
            case _:
                pytest.fail(f"Cannot run {command}")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_is_in_the_manual(command):
    assert f"`{command}`" in (DOCS / "commands.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [DOCS.parent / "README.md", *DOCS.glob("*.md")], ids=lambda p: p.name
)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([\w./-]+)[#)]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).is_file()] == []
