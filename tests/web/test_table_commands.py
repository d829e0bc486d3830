"""`trellis table` and `trellis frequencies`."""

import csv
import json
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

from hmmweb.commands import main

REVIEWS = """id,code,stars,text
123456789012345678,007,5,我爱北京。
2,010,5,
,,,
3,020,1,=1+1 很差
4,030,1,2024
"""


@pytest.fixture(autouse=True)
def reviews(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text(REVIEWS, encoding="gbk")


def run(command, status=0, **options):
    result = CliRunner().invoke(main, command.split(), catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result.stderr if status else result.stdout


def csv_rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_a_csv_comes_back_with_its_words():
    run("table in.csv --column text -o out.csv")
    rows = csv_rows("out.csv")
    assert [row[:-1] for row in rows] == list(csv.reader(REVIEWS.splitlines()))
    words = [row[-1] for row in rows]
    assert words[:4] + words[5:] == ["text_words", "我 爱 北京 。", "", "", "2024"]
    assert words[4].startswith("'=")
    run("table out.csv --column text -o out.csv")
    assert csv_rows("out.csv")[0][-2:] == ["text_words", "text_words_2"]


def test_everything_can_be_added_and_ids_stay_text():
    Path("terms.txt").write_text("很差\tOPINION\n", encoding="utf-8")
    run("table in.csv --add entities,pos --add keywords --dict terms.txt -o out.xlsx")
    header, *rows = openpyxl.load_workbook("out.xlsx").active.values
    first, bad = (dict(zip(header, rows[n], strict=True)) for n in (0, 3))
    assert rows[0][:3] == ("123456789012345678", "007", 5)
    assert first["text_pos"] == "我/r 爱/v 北京/ns 。/w"
    assert (first["text_keywords"], first["text_LOC"], first["text_PER"]) == ("北京", "北京", None)
    assert (first["text_OPINION"], bad["text_OPINION"]) == (None, "很差")


def test_a_workbook_keeps_its_values_and_no_text_becomes_a_formula():
    book = openpyxl.Workbook()
    sheet = book.create_sheet("评论")
    texts = ["=1+1", "{=A1}", "http://example.com", "<r><t>好</t></r>"]
    sheet.append(["三月"])
    sheet.append(["code", "day", "share", "text"])
    for text in texts:
        sheet.append([63, datetime(2024, 3, 1, 9, 30), -0.25, text])
        sheet.cell(sheet.max_row, 1).number_format = "000000"
        sheet.cell(sheet.max_row, 4).data_type = "s"
    book.save("in.xlsx")
    run("table in.xlsx --column text -o out.xlsx")
    written = openpyxl.load_workbook("out.xlsx")["评论"]
    assert [row[:4] for row in written.values] == list(sheet.values)
    assert written["A3"].number_format == "000000"
    assert not [cell for row in written for cell in row if cell.data_type == "f" or cell.hyperlink]
    run("table in.xlsx --column text -o out.csv")
    assert csv_rows("out.csv")[2][:4] == ["000063", "2024-03-01 09:30:00", "-0.25", "'=1+1"]


def test_an_id_stored_as_a_long_number_keeps_its_digits():
    book = openpyxl.Workbook()
    book.active.append(["id", "text"])
    book.active.append(["4987654321012345679", "很好"])
    book.active["A2"].data_type = "n"
    book.save("in.xlsx")
    run("table in.xlsx -o out.xlsx")
    assert openpyxl.load_workbook("out.xlsx").active["A2"].value == 4987654321012345679
    run("table in.xlsx -o out.csv")
    assert csv_rows("out.csv")[1][0] == "4987654321012345679"


def test_a_users_word_model_cuts_the_words_and_what_is_tagged():
    Path("train.txt").write_text("我爱 北京 。\n" * 5, encoding="utf-8")
    run("train train.txt -o mine.npz")
    run("table in.csv --add words,pos --model mine.npz -o out.csv")
    words, tagged = csv_rows("out.csv")[1][-2:]
    assert words == "我爱 北京 。"
    assert [pair.split("/")[0] for pair in tagged.split()] == words.split()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("in.csv --column review -o out.csv", "The columns are: id, code, stars, text"),
        ("in.csv --add names -o out.csv", "Choose what to add"),
        ("in.csv -o out.txt", ".xlsx, .csv or .tsv"),
        ("long.csv -o out.xlsx", "row 2 would pass the 32,767 characters"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(arguments, cause):
    Path("long.csv").write_text("text\n" + "北京，" * 9000, encoding="utf-8")
    assert cause in run(f"table {arguments}", 1)
    assert not list(Path().glob("out*"))


def test_stop_words_can_be_seen_added_to_replaced_or_kept():
    Path("stop.txt").write_text("北京\n", encoding="utf-8")

    def counted(options=""):
        return run(f"frequencies {options}", input="北京的学生，北京。")

    assert "的" in run("frequencies --list-stop-words").split()
    assert counted() == "北京\t2\n学生\t1\n"
    assert counted("--more-stop-words stop.txt") == "学生\t1\n"
    assert counted("--stop-words stop.txt") == "的\t1\n学生\t1\n"
    assert counted("--keep-stop-words --keep-punctuation --max-length 1") == "的\t1\n，\t1\n。\t1\n"


def test_a_tables_column_is_counted_and_its_groups_compared():
    Path("in.csv").write_text("stars,text\n5,满意，酒店\n1,失望，酒店\n5,满意\n", encoding="utf-8")
    assert run("frequencies in.csv") == "满意\t2\n酒店\t2\n失望\t1\n"
    assert run("keywords in.csv --column text --pos nouns").split()[::3] == ["酒店"]
    assert run("frequencies in.csv --discover") == run("frequencies in.csv")
    lines = run("frequencies in.csv --group-by stars -n 1 --format jsonl").splitlines()
    found = [(row["group"], row["word"], row["count"]) for row in map(json.loads, lines)]
    assert found == [("1", "失望", 1), ("5", "满意", 2)]


def test_guesses_and_what_was_left_out_are_told_on_standard_error():
    book = openpyxl.Workbook()
    for row in ["三月"], ["id", "text"], [1, "我爱北京。"]:
        book.active.append(row)
    book.create_sheet("四月").append(["x"])
    book.save("in.xlsx")
    Path("terms.csv").write_text("药品表\n名称,类别\n我爱,X\n", encoding="utf-8")
    result = CliRunner().invoke(main, "table in.xlsx --dict terms.csv -o -")
    assert "我爱 北京 。" in result.stdout
    for told in "Row 2 of", "column “text”", "also has: 四月", "药品表", "values of one sheet":
        assert told in result.stderr
