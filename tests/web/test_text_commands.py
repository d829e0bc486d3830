import csv
import io
import json
import os
import subprocess
import sys
import textwrap
from contextlib import contextmanager

import docx
import pytest
from click.testing import CliRunner

import hmmcore
from hmmcore.documents import read_document
from hmmweb.commands import main, text_input

TEXT = "他来到了北京\n\n  上海 很大\n"
WORDS = "他 来到 了 北京\n\n上海 很 大\n"


def run(*arguments, input=""):
    return CliRunner().invoke(main, list(map(str, arguments)), input=input)


@contextmanager
def started(*arguments, **streams):
    command = [sys.executable, "-c", "from hmmweb.commands import run; run()", *arguments]
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | streams
    with subprocess.Popen(command, env=os.environ | {"LC_ALL": "C"}, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("block_bytes", [4, 1 << 18])
def test_a_line_out_for_each_line_in(monkeypatch, encoding, newline, block_bytes):
    monkeypatch.setattr(text_input, "_BLOCK_BYTES", block_bytes)
    data = ("a title\n" + TEXT).replace("\n", newline).encode(encoding)
    assert run("segment", input=data).stdout == "a title\n" + WORDS


def test_each_file_has_its_own_encoding_and_its_last_line(tmp_path):
    (tmp_path / "a").write_bytes("他来到了北京".encode("gbk"))
    (tmp_path / "b").write_bytes("我們在臺灣學習".encode("big5"))
    result = run("segment", tmp_path / "a", "-", tmp_path / "b", "--sep", "/", input="你好")
    assert result.stdout == "他/来到/了/北京\n你好\n我們/在/臺灣/學習\n"
    assert result.stderr.splitlines() == [
        f"Read {tmp_path / 'a'} as GBK / GB18030.",
        f"Read {tmp_path / 'b'} as Big5.",
    ]


def test_a_short_first_line_of_big5_decides_a_pipe_rightly(monkeypatch):
    monkeypatch.setattr(text_input, "_BLOCK_BYTES", 5)
    result = run("segment", "--sep", "", input="抗癌\n我們在臺灣學習\n".encode("big5"))
    assert result.stdout == "抗癌\n我們在臺灣學習\n"


@pytest.mark.parametrize("block_bytes", [7_000, 1 << 18])
def test_hard_wrapped_lines_are_joined_as_on_the_page(monkeypatch, block_bytes):
    monkeypatch.setattr(text_input, "_BLOCK_BYTES", block_bytes)
    paragraph = "他昨天从上海来到了北京。王小明去车站接他，两个人谈了很久，都很高兴。" * 3
    wrapped = "\n".join([*textwrap.wrap(paragraph, 25), ""] * 99)
    joined = run("segment", "--sep", "", input=wrapped).stdout
    assert joined == f"{paragraph}\n\n" * 98 + f"{paragraph}\n"
    assert joined == read_document("a", wrapped.encode()).text + "\n"
    assert run("segment", "--sep", "", "--keep-lines", input=wrapped).stdout == wrapped


def test_documents_are_read_from_files_and_pipes(tmp_path):
    made = docx.Document()
    made.add_paragraph("他来到了北京")
    made.save(tmp_path / "a.docx")
    (tmp_path / "b.html").write_bytes("<p>上海<b>很</b>大，他来到了北京".encode("gbk"))
    result = run("segment", "-", tmp_path / "b.html", input=(tmp_path / "a.docx").read_bytes())
    assert result.stdout == "他 来到 了 北京\n上海 很 大 ， 他 来到 了 北京\n"
    assert "as GBK" in result.stderr


def test_a_named_encoding_is_used():
    result = run("segment", "--sep", "", "--encoding", "koi8-r", input="да\n".encode("koi8-r"))
    assert result.stdout == "да\n"


def test_dictionaries_add_up(tmp_path):
    (tmp_path / "a").write_text("来到了", encoding="gbk")
    (tmp_path / "b").write_text("北|京", encoding="utf-8")
    result = run(
        "segment", "--dict", tmp_path / "a", "--dict", tmp_path / "b", input="他来到了北京"
    )
    assert result.stdout == "他 来到了 北 京\n"
    assert "as GBK" in result.stderr


@pytest.mark.parametrize(
    ("command", "model"), [("segment", "zh-words"), ("entities", "zh-news"), ("pos", "zh-pos")]
)
def test_json_lines_are_the_records_of_the_library(command, model):
    lines = run(command, "--format", "jsonl", input=TEXT).output.splitlines()
    assert len(lines) == 3
    assert json.loads(lines[0]) == hmmcore.load(model).analyze("他来到了北京").to_dict()


def test_search_mode_and_split_names_reach_the_records(client):
    options = "--format", "jsonl", "--search", "--split-names"
    text = "记者王小明来到了科学院"
    record = json.loads(run("segment", *options, input=text).output)
    assert {"科学", "科学院"} <= {span["text"] for span in record["search"]}
    assert {"王", "小明"} <= {span["text"] for span in record["spans"]}
    body = {"text": text, "search": True, "whole_names": False}
    assert record.items() <= client.post("/api/analyze", json=body).json.items()


def test_entities_as_a_spreadsheet():
    data = run("entities", "--format", "csv", input="\nAngela Merkel left.").stdout_bytes
    (row,) = csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    assert [row[key] for key in ("line", "start", "text", "label")] == [
        *("2", "0", "Angela Merkel", "PER")
    ]
    assert 0.5 < float(row["probability"]) <= 1


def test_colour_is_for_terminals_or_on_request():
    plain = run("entities", input="Angela Merkel left.").output
    assert "Angela Merkel" in plain and "\x1b[" not in plain
    assert "\x1b[35m" in run("entities", "--color", input="Angela Merkel left.").output


def test_keywords_are_those_of_the_library():
    text = "熊猫吃竹子。\n熊猫也爬树。"
    lines = run("keywords", "--format", "jsonl", input=text).output.splitlines()
    assert json.loads(lines[0])["word"] == "熊猫"
    assert list(map(json.loads, lines)) == [each._asdict() for each in hmmcore.keywords(text)]


@pytest.mark.parametrize(
    ("arguments", "data", "cause"),
    [
        (["segment", "missing.txt"], b"", "missing.txt"),
        (["segment", "--model", "zh-wrds"], b"", "zh-wrds"),
        (["segment", "--model", "en-news"], b"", "model of words"),
        (["entities", "--format", "xml"], b"", "xml"),
        (["segment", "--encoding", "klingon"], b"a", "klingon"),
        (["segment"], "北京\n".encode() + b"\xff\xff\xff\n", "Line 2"),
        (["entities"], b"%PDF-1.7\n1 0 obj", "standard input is damaged"),
        (["--colour"], b"", "--colour"),
        (["cut"], b"", "cut"),
    ],
)
def test_an_error_is_one_line_that_names_the_cause(arguments, data, cause):
    result = run(*arguments, input=data)
    (line,) = result.stderr.splitlines()
    assert result.exit_code != 0
    assert cause in line


def test_a_line_is_answered_at_once_and_a_closed_pipe_is_no_error():
    with started("segment") as process:
        process.stdin.write("他来到了北京\n".encode())
        process.stdin.flush()
        assert process.stdout.readline().decode() == "他 来到 了 北京\n"
        process.stdout.close()
        process.stdin.write("再见\n".encode())
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_progress_is_shown_on_a_terminal(tmp_path):
    screen, terminal = pytest.importorskip("pty").openpty()
    (tmp_path / "a").write_text(TEXT, encoding="utf-8")
    with started("segment", str(tmp_path / "a"), stderr=terminal) as process:
        assert process.communicate()[0].decode() == WORDS
    assert b"100%" in os.read(screen, 1000)
    os.close(screen)
    os.close(terminal)


@pytest.mark.parametrize("encoding", ["utf-32", "utf-16-le"])
def test_wide_encodings_are_refused_until_named(encoding):
    data = "Ada left.\n".encode(encoding)
    assert "--encoding" in run("segment", input=data).output
    assert run("segment", "--encoding", encoding, input=data).output == "Ada left .\n"


def test_csv_rows_point_into_the_lines_of_a_hard_wrapped_file():
    line = "他们昨天一起去参观了博物馆和公园然后在晚上回到家里见到了记者王小"
    text = f"　　{line}\n明，{line}\n明，{line}\n明，也去了北京。\n\n" * 6
    printed = CliRunner().invoke(main, ["entities", "--format", "csv"], input=text).stdout
    rows = [row.split(",") for row in printed.splitlines()[1:]]
    found = [text.split("\n", int(n) - 1)[-1][int(a) : int(b)] for n, a, b, *_ in rows]
    assert "王小\n明" in found
    assert [each.replace("\n", "") for each in found] == [row[3] for row in rows]
