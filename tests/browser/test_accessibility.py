"""Every page and view, in light and dark: axe-core finds nothing serious, and a phone fits it."""

from playwright.sync_api import expect

from hmmweb.settings import STATIC
from tests.browser.axe import serious_faults

SCHEMES_AND_WIDTHS = [("dark", 360), ("light", 1280)]


def audit(page):
    expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)
    for scheme, width in SCHEMES_AND_WIDTHS:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 740})
        assert serious_faults(page) == {}, (page.url, scheme)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url


def press(page, selector):
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.locator(selector).first.click()
    audit(page)


def test_the_plain_pages(page):
    for path in [
        "/api?lang=zh",
        "/train?lang=en",
        "/models",
        "/models/compare",
        "/models/en-news",
        "/models/zh-words/inside",
        "/label",
        "/lab",
    ]:
        assert page.goto(path).ok, path
        audit(page)
    page.goto("/r/missing")
    audit(page)


def test_a_result_in_each_view(page):
    page.goto("/")
    page.locator("#options summary").click()
    page.locator(".menu summary").click()
    audit(page)
    page.keyboard.press("Escape")
    press(page, "#tab-keywords")
    page.goto("/?example=english")
    for panel in "why", "readings", "trellis", "correct":
        press(page, f"#panel-{panel}")
    for control in "#tab-index", ".entries button", "#share":
        press(page, control)
    page.get_by_role("link", name="Open it").click()
    audit(page)


def test_each_step_of_training(page):
    page.goto("/train")
    sample = (STATIC / "samples/entities-bio.txt").read_text("utf-8")
    corpus = {"name": "corpus.txt", "mimeType": "text/plain", "buffer": f"{sample}\n".encode() * 30}
    page.get_by_label("Corpus files").set_input_files(corpus)
    page.get_by_role("button", name="Upload and check").click()
    expect(page.get_by_text("How it was read")).to_be_visible()
    audit(page)
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_text("Confusion matrix")).to_be_visible()
    expect(page.get_by_role("link", name="Browse the errors")).to_have_count(0)
    audit(page)


def test_a_printed_result_has_the_text_and_no_controls(new_page):
    page = new_page(color_scheme="dark")
    page.goto("/?example=english")
    page.emulate_media(media="print")
    expect(page.locator("#reading")).to_have_css("color", "rgb(31, 36, 34)")
    expect(page.locator(".staves")).to_be_visible()
    expect(page.locator("button:visible, textarea:visible, nav:visible")).to_have_count(0)
