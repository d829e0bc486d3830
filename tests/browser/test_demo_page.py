import csv
import re

from playwright.sync_api import expect

import hmmcore

NEWS = "Angela Merkel was at the United Nations in New York."
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}


def with_bars(text):
    return "|".join(hmmcore.load("zh-words").cut(text))


def test_words_follow_the_typing_and_can_be_copied(new_page):
    page = new_page(**CLIPBOARD)
    page.goto("/")
    page.get_by_label("Text to analyse").fill("他来到了北京")
    expect(page.locator("#reading")).to_have_text(with_bars("他来到了北京"))
    page.get_by_role("button", name="Copy", exact=True).click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == with_bars("他来到了北京")


def test_entities_have_labels_a_legend_and_figures_on_focus(page):
    page.goto("/?model=zh-words-textbook")
    page.get_by_label("Entities").check()
    page.get_by_label("Text to analyse").fill(NEWS)
    expect(page.locator("#reading mark")).to_have_text(
        ["Angela MerkelPER", "United NationsORG", "New YorkLOC"]
    )
    expect(page.locator(".legend")).to_contain_text("PER person 1")
    page.locator(".staves li").first.focus()
    page.keyboard.press("ArrowRight")
    figures = page.evaluate("getComputedStyle(document.activeElement, '::after').content")
    assert re.search(r"Merkel: PER \d+\.\d\d%", figures)


def test_nothing_is_sent_while_pinyin_is_half_typed(page):
    page.clock.install()
    page.goto("/")
    page.evaluate("sent = 0; document.addEventListener('htmx:beforeSend', () => sent++)")
    page.clock.pause_at("2100-01-01")
    page.get_by_label("Text to analyse").fill("我爱")  # This request is still waiting its turn.
    keyboard = page.context.new_cdp_session(page)
    keyboard.send(
        "Input.imeSetComposition", {"text": "bei", "selectionStart": 3, "selectionEnd": 3}
    )
    page.clock.run_for(2000)
    assert page.evaluate("sent") == 0
    keyboard.send("Input.insertText", {"text": "北京"})
    page.clock.resume()
    expect(page.locator("#reading")).to_have_text(with_bars("我爱北京"))


def test_a_slow_reply_never_replaces_a_newer_one(page, server):
    page.goto("/")
    page.route(f"{server}/", lambda route: None, times=1)  # The first request is never answered.
    with page.expect_request(f"{server}/") as slow:
        page.get_by_label("Text to analyse").fill("上海")
    with page.expect_event("requestfailed") as dropped:
        page.get_by_label("Text to analyse").fill("北京")
    assert dropped.value == slow.value
    expect(page.locator("#reading")).to_have_text("北京")


def test_dragging_over_words_chooses_just_those(page):
    page.goto("/")
    words = page.locator("#reading span")
    first, last = words.nth(2).bounding_box(), words.nth(3).bounding_box()
    page.mouse.move(first["x"] + 2, first["y"] + 15)
    page.mouse.down()
    page.mouse.move(last["x"] + last["width"] - 2, last["y"] + 15, steps=3)
    page.mouse.up()
    expect(page.locator("span.chosen")).to_have_text(words.all_text_contents()[2:4])
    expect(page.locator("#detail h2")).to_contain_text("".join(words.all_text_contents()[2:4]))


def test_an_error_shows_and_then_clears(page):
    page.goto("/")
    page.get_by_text("Dictionary and options", exact=True).click()
    page.get_by_label("Dictionary", exact=True).fill("a\tb\tc\td")
    expect(page.get_by_role("alert")).to_contain_text("Line 1")
    page.get_by_label("Dictionary", exact=True).fill("们走")
    expect(page.locator("#reading .given")).to_have_text("们走")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_shared_link_opens_without_javascript_and_can_be_edited(new_page):
    page = new_page(**CLIPBOARD)
    page.goto("/")
    page.get_by_label("Text to analyse").fill(NEWS)
    page.get_by_role("button", name="Share", exact=True).click()
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    url = page.evaluate("navigator.clipboard.readText()")

    stranger = new_page(java_script_enabled=False)
    stranger.goto(url)
    expect(stranger.locator("#reading mark")).to_have_count(3)
    stranger.get_by_role("link", name="Edit a copy").click()
    expect(stranger.get_by_label("Text to analyse")).to_have_value(NEWS)
    stranger.get_by_label("Text to analyse").fill("She flew to Paris.")
    stranger.get_by_role("button", name="Analyse").click()
    expect(stranger.locator("#reading mark")).to_have_text("ParisLOC")

    page.goto(url)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete link").click()
    expect(page.get_by_role("heading", name="Link deleted")).to_be_visible()
    assert stranger.goto(url).status == 404


def test_the_language_switch_keeps_the_text(new_page):
    page = new_page(locale="zh-CN")
    page.goto("/")
    page.get_by_label("要分析的文本").fill("我爱北京")
    page.get_by_role("link", name="English", exact=True).click()
    expect(page.get_by_label("Text to analyse")).to_have_value("我爱北京")


def test_a_novel_from_upload_to_index_to_export_to_link(page, new_page, tmp_path):
    names = ["林黛玉", "贾宝玉", "薛宝钗", "王熙凤", "史湘云"]
    chapter = "".join(f"{name}走进园子，看见满地的落花，站了很久也没有说话。\r\n" for name in names)
    chapter += "到了晚上，贾宝玉又想起白天的事情，怎么也睡不着。\r\n"
    chapters = 120_000 // len(chapter.replace("\r", "")) + 1
    novel = tmp_path / "小说.txt"
    novel.write_bytes((chapter * chapters).encode("gbk"))

    page.goto("/")
    page.get_by_label("Entities").check()
    page.get_by_label("Open files").set_input_files(novel)
    expect(page.locator(".held")).to_contain_text("小说.txt")
    page.get_by_text("Dictionary and options", exact=True).click()
    page.get_by_label("Dictionary", exact=True).fill("\n".join(f"{name} PER" for name in names))
    expect(page.locator("#reading .given").first).to_have_text("林黛玉PER")

    page.get_by_role("button", name="Index").click()
    page.locator(".filters").get_by_role("button", name="PER").click()
    expect(page.locator(".filters [aria-current]")).to_contain_text("PER")
    expect(page.locator(".entries li").first).to_have_text(f"贾宝玉 {2 * chapters:,} ×")
    page.locator(".entries button").first.click()
    page.locator(".occurrences button").last.click()
    expect(page.locator("#reading .marked")).to_have_text("贾宝玉PER")
    expect(page.locator("#reading .marked")).to_be_in_viewport()
    expect(page.get_by_label("Page", exact=True)).to_have_value("2")

    page.get_by_text("Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        assert sum(row["text"] == "贾宝玉" for row in csv.DictReader(file)) == 2 * chapters

    page.get_by_role("button", name="Share this page").click()
    stranger = new_page()
    stranger.goto(page.get_by_label("Link to this result").input_value())
    expect(stranger.locator("#reading")).to_have_text(page.locator("#reading").text_content())
