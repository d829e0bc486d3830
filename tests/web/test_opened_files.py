"""Opening a file destroys nothing, shows what was guessed, and cannot hold the server."""

import io
import sys
import time
from functools import partial

import psutil
import pytest

from hmmcore.errors import LimitError
from hmmweb.background.processes import Caps, call
from hmmweb.database import room
from hmmweb.store import reading, uploads, work
from tests.web.first_page import HTMX, Visit
from tests.web.first_page import reading as shown
from tests.web.test_kept_uploads import keep, visit
from tests.web.test_tables_page import opened

WRAPPED = "今天天气很好，我们一起去了北京的一个大\n公园，看到了很多的花，大家都非常高兴地\n回家了。"
JOINED = WRAPPED.replace("\n", "")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux imposes both caps")


def file(text, name="a.txt", encoding="utf-8"):
    return io.BytesIO(text.encode(encoding)), name


def text_of(page):
    return shown(page.response).replace("|", "")


def test_the_typed_text_gets_back_its_pins_and_decisions(client):
    page = Visit(client)
    page.send(text="他来到了北京")
    page.send(pin="[0, 2, null]", decide='[["words", "北京", "reject", ""]]')
    before = shown(page.response)
    assert before == "他来|到|了|北|京"
    page.send(text_file=file("北京很大"))
    assert shown(page.response).startswith("北京|")
    assert "in place of what you typed" in page.page.select_one("[name=edit]")["data-confirm"]
    assert shown(page.press("Close")) == before


def test_the_order_of_files_and_the_joining_of_lines_can_be_changed(client):
    page = Visit(client)
    page.send(text_file=[file("再见。", "第十回.txt"), file(WRAPPED, "第二回.txt")])
    assert text_of(page) == JOINED + "\n\n再见。"
    assert page.texts("#lines option")[0] == "Guessed: wrapped lines are joined"
    page.press("Move “第十回.txt” up")
    assert text_of(page) == "再见。\n\n" + JOINED
    page.send(pin="[0, 1, null]")
    page.send(lines="keep")
    assert WRAPPED in text_of(page) and not page.page.select("[name=pins]")
    again = Visit(client, Visit(client, "/kept").page.select_one("#files a")["href"])
    assert text_of(again) == text_of(page)
    assert shown(page.send(lines="")).startswith("再|见")


@pytest.mark.parametrize("where", ["first page", "tables"])
def test_a_dictionary_file_is_checked_alone_and_replaced_when_added_again(client, where):
    url = "/" if where == "first page" else opened(client)
    page = Visit(client, url)
    faulty = {"dictionary": "甲\n乙", "dictionary_file": file('云计算\n"没有结尾', "词.txt")}
    assert "词.txt: Line 2 of the dictionary" in client.post(url, data=faulty).text
    for encoding in "cp1252", "gb18030":
        page.send(url, dictionary_file=file("很满意", "词.txt", "gbk"), encoding=encoding)
    assert page.texts(".held .opening") == ["很满意"]
    assert Visit(client, "/kept").texts("#files a").count("词.txt") == 1
    page.send(url, dictionary="位置")
    page.press("Move into the box")
    assert page.texts("#dictionary") == ["位置 很满意"] and not page.texts(".held")


def test_a_document_is_no_dictionary(client):
    page = Visit(client)
    page.send(text_file=file(WRAPPED))
    reply = page.send(kept_dictionary=page.page.select_one("[name=document]")["value"])
    assert reply.status_code == 400 and "no longer kept" in reply.text


def test_a_table_reopens_as_it_was_left(client):
    table = opened(client)
    Visit(client, table).send(table, header_row="0", stop_words="失望", dictionary="位置满意")
    again = Visit(client, f"{table}?view=counts")
    assert again.texts("#stop-words, #dictionary") == ["位置满意", "失望"]
    assert "Rows: 5" in again.response.text


def test_a_file_too_many_asks_which_to_close(client, monkeypatch):
    monkeypatch.setattr(uploads, "MOST_KEPT", 2)
    first, _ = opened(client, name="1.csv"), opened(client, name="2.csv")
    for headers in {}, HTMX:
        reply = client.post("/tables", data={"table_file": file("a", "3.csv")}, headers=headers)
        assert reply.status_code == 413 and "Close “1.csv”" in reply.text
    client.post(f"/kept/files/{first.rpartition('/')[2]}/close")
    opened(client, name="3.csv")
    assert Visit(client, "/kept").texts("#files a") == ["3.csv", "2.csv"]


def test_a_table_works_again_after_a_full_disk(client, monkeypatch):
    table = opened(client)
    with monkeypatch.context() as full:
        full.setattr(room, "DISK_RESERVE", 2**62)
        assert "disk is full" in client.get(table).text
    assert "Rows: 4" in client.get(table).text


@linux_only
@pytest.mark.parametrize(
    ("function", "cause"),
    [(partial(bytearray, 2**30), "more memory"), (partial(sum, range(10**12)), "stopped after")],
)
def test_a_reader_is_stopped_at_its_cap(app, function, cause):
    with app.app_context(), pytest.raises(LimitError, match=cause):
        call(function, lambda: None, Caps(seconds=1, memory=2**28))


def test_closing_a_file_ends_the_process_that_reads_it(app, monkeypatch):
    def read(path, report):
        reading.under_caps(partial(time.sleep, 600), 0, partial(report, 0))

    monkeypatch.setattr(work, "PATIENCE_SECONDS", 0)
    before = set(psutil.Process().children())
    with visit(app):
        with pytest.raises(work.UnfinishedError):
            work.result(kept := keep(), "text", "", read)
        while not (readers := set(psutil.Process().children()) - before):
            time.sleep(0.01)
        uploads.close(kept.id)
    assert not psutil.wait_procs(readers, timeout=30)[1]


def test_labelling_has_the_same_limits_and_shows_its_guesses(make_app):
    client = make_app(max_table_cells=4).test_client()
    table = file("id,text\n1,今天天气很好\n2,我们去了北京\n", "a.csv")
    assert "more than 4 cells" in client.post("/label", data={"text": table, "labels": "X"}).text
    for lines, count in ("keep", 3), ("", 1):
        preview = client.post("/label/preview", data={"text": WRAPPED, "lines": lines}).text
        assert f"Sentences: {count}" in preview


def test_a_new_project_says_what_was_guessed_and_left_out(client):
    files = [file("再见。", "1.txt"), file(WRAPPED, "2.txt")]
    terms = file("药品名称,类别\n北京,X\n合计,1\n", "terms.csv")
    project = client.post("/label", data={"text": files, "order": "1 0", "terms": terms}).location
    notices = Visit(client, f"{project}/sentences").texts(".notice")
    assert "wrapped were joined" in notices[1] and "合计" in notices[0]
    assert client.get(f"{project}/project.json").json["sentences"][0]["text"] == JOINED
