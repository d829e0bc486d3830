"""A spreadsheet goes in, and comes back with its words."""

from datetime import datetime

import openpyxl
from playwright.sync_api import expect

from hmmweb.store import work

ROWS = [
    ("id", "day", "stars", "评论"),
    ("000123456789012345678", datetime(2024, 3, 1), 5, "酒店很满意，位置满意。"),
    ("007", datetime(2024, 3, 2, 9, 30), 1, None),
    ("008", None, 1, "对北京天气失望"),
]


def test_a_workbook_comes_back_right_and_its_words_lead_to_its_rows(page, tmp_path, monkeypatch):
    monkeypatch.setattr(work, "PATIENCE_SECONDS", 0)  # Every step goes by way of its progress bar.
    book = openpyxl.Workbook()
    for row in ("note",), ("The reviews of each month are on a sheet of their own.",):
        book.active.append(row)
    sheet = book.create_sheet("三月")
    for row in ROWS:
        sheet.append(row)
    book.save(tmp_path / "评论.xlsx")

    page.goto("/tables")
    page.get_by_label("A CSV, TSV or xlsx file").set_input_files(tmp_path / "评论.xlsx")
    expect(page.get_by_label("Column of texts")).to_have_value("评论")
    for sheet, column in ("Sheet", "note"), ("三月", "评论"):
        page.get_by_label("Sheet", exact=True).select_option(label=sheet)
        expect(page.get_by_label("Column of texts")).to_have_value(column)
    page.get_by_text("Dictionary and options").click()
    page.get_by_label("Dictionary", exact=True).fill("北京天气")
    page.get_by_role("button", name="Add to every row").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the table").click()
    download.value.save_as(tmp_path / "out.xlsx")
    written = list(openpyxl.load_workbook(tmp_path / "out.xlsx")["三月"].values)
    assert [row[:4] for row in written] == ROWS
    assert [row[4] for row in written[2:]] == [None, "对 北京天气 失望"]

    page.get_by_role("button", name="Word counts").click()
    expect(page.locator(".bars .entry").first).to_have_text("满意")
    page.get_by_text("Stop words and filters").click()
    page.get_by_label("at least").fill("3")
    page.keyboard.press("Enter")
    expect(page.locator(".bars .entry")).to_have_text(["北京天气"])
    page.locator(".bars button").click()
    expect(page.locator(".found-rows tbody tr")).to_have_text("4 对北京天气失望")
    page.get_by_role("link", name="中文").click()
    expect(page.get_by_role("button", name="返回词表")).to_be_visible()
    expect(page.locator("#dictionary")).to_have_value("北京天气")
