"""Back and Forward move within a result, and take back nothing that was typed."""

from playwright.sync_api import expect

from tests.browser.test_lab_page import slow_down
from tests.browser.test_nothing_is_lost import analyse, settle


def test_back_leads_from_an_entry_to_its_index_and_keeps_the_text(page):
    analyse(page, "他来到了北京，又去了上海。")
    page.locator("#tab-index").click()
    page.locator("#find").fill("北")
    expect(page.locator("#entries .entry")).to_have_text(["北京"])
    page.locator("#entries button").click()
    expect(page.locator("h2#summary")).to_contain_text("北京")
    page.locator("#text").press("End")
    page.keyboard.insert_text("北方很冷。")
    settle(page)
    page.go_back()
    expect(page.locator("#entries .entry")).to_have_text(["北京", "北方"])
    page.go_back()
    expect(page.locator("#reading")).to_contain_text("北方")
    page.go_forward()
    expect(page.locator("#find")).to_have_value("北")


def test_two_quick_backs_both_count_on_a_slow_network(page):
    analyse(page, "他来到了北京。")
    page.locator("#tab-index").click()
    page.locator("#entries button").first.click()
    expect(page.locator("h2#summary")).to_be_visible()
    slow_down(page)
    page.go_back()
    page.go_back()
    expect(page.locator("#reading")).to_contain_text("北京")


def test_back_from_the_tables_of_a_model_finds_the_trellis_open(page):
    page.goto("/?model=zh-words-textbook")
    page.locator("#panel-trellis").click()
    page.locator("#trellis-start").click()
    page.locator("#trellis-next").click()
    settle(page)
    step = page.locator(".narration").text_content()
    page.get_by_role("link", name="π, A and B").click()
    page.go_back()
    expect(page.locator(".narration")).to_have_text(step)


def test_every_way_back_to_a_tables_words_finds_their_page(page):
    rows = "\n".join(["text", *(f"word{number} 很好" for number in range(100))])
    page.goto("/tables")
    file = {"name": "a.csv", "mimeType": "text/csv", "buffer": rows.encode()}
    page.locator("#table-file").set_input_files(file)
    page.locator("#tab-counts").click()
    page.locator("#next").click()
    for back in page.go_back, page.locator("#back").click:
        expect(page.locator(".pager")).to_contain_text("Page 2 of 3")
        page.locator(".bars button").first.click()
        expect(page.locator(".found-rows")).to_be_visible()
        back()
    expect(page.locator(".pager")).to_contain_text("Page 2 of 3")
    page.get_by_role("link", name="API", exact=True).click()
    page.go_back()
    expect(page.locator(".pager")).to_contain_text("Page 2 of 3")
