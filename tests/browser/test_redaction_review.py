"""A whole redaction in a browser, by keyboard."""

from playwright.sync_api import expect

from tests.browser.test_accessibility import audit

TEXT = "昨天小敏和阿宝去找海棠玩，石头也来了。记者王振华住在蓝鲸山庄，电话是13924681357。"


def test_a_text_is_reviewed_by_keyboard_restored_and_deleted(page):
    page.goto("/redact")
    page.locator("#secret-text").fill(TEXT)
    page.get_by_role("button", name="Find what to hide").press("Enter")
    first, second = (page.locator(f"#row-{number} .entry") for number in (1, 2))
    expect(page.locator("#row-1")).to_be_focused()
    kept, following = first.inner_text(), second.inner_text()
    page.keyboard.press("k")
    expect(first).to_have_text(following)
    page.keyboard.press("u")
    expect(first).to_have_text(kept)
    page.keyboard.press("k")
    expect(first).to_have_text(following)
    page.keyboard.press("ArrowDown")
    expect(page.locator("#row-2")).to_be_focused()
    audit(page)

    page.locator("#view-text").press("Enter")
    page.locator("#original mark").last.select_text()
    expect(page.locator("#stretch")).to_have_value("13924681357")
    page.locator("#stretch").fill("蓝鲸山庄")
    page.locator("#stretch").press("Enter")
    expect(page.locator("#original mark", has_text="蓝鲸山庄")).to_be_visible()

    page.reload()
    page.locator("#view-result").press("Enter")
    expect(page.locator("#redacted")).to_contain_text(kept)
    expect(page.locator("#redacted")).not_to_contain_text("蓝鲸山庄")
    page.locator("#answer").fill("请打【电话 1】")
    page.locator("#restore").press("Enter")
    expect(page.locator("#restored-text")).to_have_text("请打13924681357")

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Close and delete").press("Enter")
    expect(page.locator("[data-closed]")).to_be_visible()
    page.wait_for_function("() => !JSON.stringify(sessionStorage).includes('王振华')")
