"""The pages under /tables, as a browser without JavaScript uses them."""

import csv
import io
import re
from unittest.mock import Mock

import openpyxl
import pytest

from hmmweb.store import reading, work
from tests.core.made_files import saved, workbook

REVIEWS = """id,stars,review
007,5,酒店很满意，位置满意。
008,1,酒店很失望。<b>
009,5,
010,1,对北京天气失望，对位置也失望
"""


def opened(client, data=REVIEWS, name="评论.csv"):
    file = io.BytesIO(data.encode("gbk") if isinstance(data, str) else data)
    reply = client.post("/tables", data={"table_file": (file, name)})
    assert reply.status_code == 303
    return reply.location


@pytest.fixture
def table(client):
    return opened(client)


def listed(reply):
    return re.findall(r'<button name="word" value="(.*?)"', reply.text)


def rows_of(reply):
    return list(csv.reader(io.StringIO(reply.data.decode("utf-8-sig"))))


def test_a_table_opens_on_its_first_rows_and_its_column_of_texts(client, table):
    page = client.get(table).text
    assert '<option value="review" selected>' in page
    assert "酒店很失望。&lt;b&gt;" in page
    assert "review_words" in page
    assert table in client.get("/tables").text


@pytest.mark.parametrize("headers", [{}, {"HX-Request": "true", "HX-Target": "workspace"}])
def test_a_spreadsheet_opened_on_the_first_page_leads_to_its_own(client, headers):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in csv.reader(io.StringIO(REVIEWS)):
        book.active.append(row)
    book.save(file)
    file.seek(0)
    reply = client.post("/", data={"text_file": (file, "评论.XLSX")}, headers=headers)
    address = reply.headers["HX-Redirect" if headers else "Location"]
    assert address.startswith("/tables/")
    assert '<option value="review" selected>' in client.get(address).text


def test_the_download_follows_the_form(client, table):
    form = {"add": ["words", "keywords"], "extension": "csv", "dictionary": "北京天气"}
    reply = client.post(f"{table}/download", data=form | {"stop_words": "失望 位置"})
    assert "%E8%AF%84%E8%AE%BA-trellis.csv" in reply.headers["Content-Disposition"]
    rows = rows_of(reply)
    assert [row[:3] for row in rows] == list(csv.reader(REVIEWS.splitlines()))
    assert rows[4][3:] == ["对 北京天气 失望 ， 对 位置 也 失望", "北京天气"]
    again = client.post(f"{table}/download", data=form | {"discover": "on"})
    assert "失望" in rows_of(again)[4][4]


def test_another_sheet_gets_its_own_column(client):
    book = openpyxl.Workbook()
    for row in ["review"], ["很满意"]:
        book.active.append(row)
    other = book.create_sheet("二月")
    for row in ["id", "内容"], [1, "很失望"]:
        other.append(row)
    book.save(file := io.BytesIO())
    table = opened(client, file.getvalue(), "a.xlsx")
    reply = client.post(f"{table}?view=counts", data={"sheet": "二月", "column": "review"})
    assert listed(reply) == ["失望"]


def test_another_sheet_has_its_header_guessed_anew(client):
    book = workbook(a=[["三月"], ["review"], ["很好"]], b=[["review"], ["失望"], ["满意"]])
    form = {"sheet": "b", "header_row": "2", "header_sheet": ""}
    reply = client.post(f"{opened(client, saved(book), 'a.xlsx')}?view=counts", data=form)
    assert sorted(listed(reply)) == ["失望", "满意"]


def test_words_are_counted_filtered_and_downloaded(client, table):
    def counted(**form):
        return listed(client.post(f"{table}?view=counts", data=form))

    assert counted()[0] == "失望"
    assert "很" not in counted()
    assert "很" in counted(stop_list="own")
    assert "失望" not in counted(stop_words_file=(io.BytesIO("失望".encode()), "stop.txt"))
    assert counted(pos="places") == ["北京"]
    assert listed(client.post(f"{table}?view=keywords", data={"pos": "places"})) == ["北京"]
    words = rows_of(client.post(f"{table}/words.csv", data={"view": "counts"}))
    assert words[:2] == [["word", "count"], ["失望", "3"]]


def test_what_a_file_of_stop_words_left_out_is_told_and_stops_nothing(client, table):
    file = io.BytesIO("停用词,备注\n失望,满意\n".encode()), "stop.csv"
    reply = client.post(f"{table}?view=counts", data={"stop_words_file": file})
    assert "were not read as entries: 备注" in reply.text
    assert "失望" not in listed(reply)
    assert "满意" in listed(reply)


def test_a_workbook_is_written_back_under_the_caps(client, monkeypatch):
    table = opened(client, saved(workbook(a=[["review"], ["很好"]])), "a.xlsx")
    client.get(table)
    monkeypatch.setattr(reading, "call", capped := Mock(wraps=reading.call))
    assert client.post(f"{table}?run=1").status_code == 200
    function, _, caps = capped.call_args.args
    assert (function.func, caps.seconds) == (reading.write_workbook_back, 10)


def test_groups_are_compared_and_a_word_leads_to_its_rows(client, table):
    form = {"group_by": "stars"}
    words = listed(client.post(f"{table}?view=counts", data=form))
    assert words[0] == "失望"
    assert words.index("满意") > words.index("北京")

    def rows(group=""):
        reply = client.post(f"{table}?view=rows&group={group}", data=form | {"word": "位置"})
        return re.findall(r'"row">(\d+)</th>\s*<td lang="zh-Hans">(.*?)</td>', reply.text)

    assert rows() == [
        ("2", "酒店很满意，<b>位置</b>满意。"),
        ("5", "对北京天气失望，对<b>位置</b>也失望"),
    ]
    assert rows(group=0) == rows()[1:]


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"header_row": "99"}, "no row 99"),
        ({"file_encoding": "utf-8"}, "not valid UTF-8"),
        ({"extension": "csv"}, "Choose what to add"),
        ({"min_length": "3", "max_length": "2"}, "cannot be less"),
        ({"words_model": "gone"}, "no such model"),
    ],
)
def test_a_fault_names_its_cause_and_keeps_what_was_typed(client, table, form, cause):
    reply = client.post(table, data=form | {"dictionary": "云计算"})
    assert reply.status_code == 400
    assert cause in reply.text
    assert "云计算</textarea>" in reply.text


def test_unfinished_work_shows_its_progress(client, table, monkeypatch):
    client.get(table)
    monkeypatch.setattr(work, "PATIENCE_SECONDS", 0)
    headers = {"HX-Request": "true", "HX-Target": "table-output"}
    reply = client.post(f"{table}?run=1", headers=headers)
    assert "<progress" in reply.text
    assert f'hx-post="{table}?run=1"' in reply.text
    assert "Download the table" in client.post(f"{table}?run=1").text


def test_a_large_tables_page_comes_before_it_is_read(client):
    table = opened(client, REVIEWS + "011,5,很满意\n" * 50_000)
    assert "Reading the table…" in client.get(table).text
    assert "Rows: 50,004" in client.post(table).text
    assert "Rows: 50,004" in client.get(table).text


def test_a_table_past_the_limit_is_refused(make_app):
    client = make_app(max_table_cells=10).test_client()
    reply = client.get(opened(client))
    assert (reply.status_code, "more than 10 cells" in reply.text) == (413, True)


def test_only_its_owner_sees_a_table_and_closing_deletes_it(app, client, table):
    assert "酒店" not in app.test_client().get(table).text
    client.post(f"{table}?view=counts")
    client.post(f"{table}/close")
    assert "no longer on the server" in client.get(table).text
    assert not list((app.config["SETTINGS"].data / "uploads").iterdir())
