import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import hmmcore
from hmmweb.commands import main
from hmmweb.settings import STATIC


@pytest.fixture(autouse=True)
def among_samples(tmp_path, monkeypatch):
    shutil.copytree(STATIC / "samples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def run(line, input=None):
    return CliRunner().invoke(main, line.split(), input=input, catch_exceptions=False)


def test_check_gives_counts_and_problems_as_json():
    found = json.loads(run("check --json", "Ann B-PER\nleft\n. O\n").stdout)
    assert [found[key] for key in ("format", "sentences", "tokens", "spans")] == [
        "columns",
        1,
        3,
        1,
    ]
    assert [(problem["line"], problem["row"]) for problem in found["problems"]] == [(2, "left")]


def test_check_shows_the_first_sentences_as_they_were_read():
    assert "王 | 晓 | 在" in run("check word-pos.txt").stdout
    assert "[华北 电力 大学]ORG" in run("check word-pos.txt --task entities").stdout


def test_a_trained_model_tags_and_scores_alike_from_a_file_and_directly():
    assert run("train entities-bmes.txt -o mine.npz").exit_code == 0
    run("tag entities-bmes.txt --model mine.npz -o out.txt")
    assert Path("out.txt").read_text("utf-8").startswith("王 B-PER\n晓 E-PER\n在 O\n")
    direct = json.loads(run("evaluate entities-bmes.txt --model mine.npz --json").stdout)
    from_file = json.loads(run("evaluate entities-bmes.txt --predicted out.txt --json").stdout)
    assert direct["f1"] > 0.9
    assert all(direct[key] == from_file[key] for key in ("f1", "labels", "tokens"))
    assert (0 < direct["calibration_error"] < 0.5, from_file["calibration_error"]) == (True, None)


def test_tag_reads_bare_tokens_and_keeps_every_line_in_its_place():
    run("train entities-bio.txt -o mine.npz")
    tagged = run("tag --model mine.npz", "-DOCSTART-\n\n# id = 1\nin\nLisbon\n\n\nin\n#\n").stdout
    assert tagged.split("\n")[:-2] == [
        *("-DOCSTART- O", "", "# id = 1", "in O", "Lisbon B-LOC", "", "", "in O")
    ]
    assert tagged.split("\n")[-2].startswith("# ")


def test_the_model_decides_what_a_file_is_read_for():
    run("train word-pos.txt --task entities -o names.npz")
    run("train word-pos.txt --base names.npz -o more.npz")
    assert hmmcore.load("more.npz").task == "entities"
    scores = json.loads(run("evaluate word-pos.txt --model more.npz --json").stdout)
    assert scores["labels"]["PER"]["f1"] > 0.9


def test_train_reports_on_request():
    printed = run("train words.txt word-pos.txt -o mine.npz --curve --report report.json").stdout
    assert "held-out slice" in printed and "More data" in printed
    assert json.loads(Path("report.json").read_text("utf-8"))["training"]["sentences"] == 30
    assert "the test file" in run("train words.txt -o mine.npz --test tags.conllu").stdout
    assert "too little" in run("train -o mine.npz --score", "他 来到 了 北京").stdout


def test_train_does_not_score_what_the_base_has_seen():
    run("train words.txt -o first.npz")
    printed = run("train words.txt --base first.npz -o second.npz --score").stdout
    assert "15 sentences that the base has seen" in printed
    assert "cannot be scored" in printed and "F1" not in printed


def test_train_matches_the_labels_of_its_base_and_says_so():
    run("train entities-bio.txt --map PER=person LOC=place -o first.npz")
    result = run("train entities-bio.txt --base first.npz -o second.npz")
    assert "person=PER place=LOC" in result.stderr
    assert hmmcore.load("second.npz").labels == ("LOC", "ORG", "PER")
    result = run("train entities-bio.txt --base first.npz --map place=place -o second.npz")
    assert "place=LOC" not in result.stderr
    assert hmmcore.load("second.npz").labels == ("LOC", "ORG", "PER", "place")


def test_a_corpus_in_another_encoding_is_named():
    assert run("check", "他 来到 了 北京".encode("gbk")).stderr.endswith("as GBK / GB18030.\n")
    assert run("check", "他 来到 了 北京").stderr == ""


@pytest.mark.parametrize("renaming", ["PER=P --map LOC=P", "PER=P LOC=P", "PER=P,LOC=P"])
def test_labels_are_renamed_however_the_pairs_are_written(renaming):
    line = f"evaluate entities-bio.txt --predicted doccano.jsonl --map {renaming} --labels P --json"
    scores = json.loads(run(line).stdout)
    assert (list(scores["labels"]), scores["gold"], scores["f1"]) == (["P"], 16, 1)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("check absent.txt", "absent.txt"),
        ("check words.txt --task entities", "marks no entities"),
        ("check words.txt --max-bytes 100", "limit"),
        ("evaluate words.txt", "--model or --predicted"),
        ("evaluate entities-bio.txt --predicted entities-bmes.txt", "line 1"),
        ("train entities-bio.txt --test entities-bmes.txt -o m.npz", "test file is in Chinese"),
        ("train words.txt -o words.txt", "overwritten"),
        ("train words.txt -o absent/mine.npz", "no folder"),
        ("evaluate entities-bio.txt --model auto", "zh-news or en-news"),
        ("tag words.txt --model zh-words", "one token on each row"),
    ],
)
def test_an_error_is_one_line(line, said):
    result = run(line)
    assert result.exit_code != 0 and not result.stdout
    [message] = result.stderr.splitlines()
    assert said in message
