import re

import pytest
from playwright.sync_api import expect

from tests.browser.axe import serious_faults

BRIDGE = "南京市长江大桥"
NEWS = "Angela Merkel met officials of Blue Harbor today."


def analyse(page, text):
    page.goto("/")
    page.locator("#text").fill(text)
    bars_and_labels = "[|A-Z]*"
    whole = bars_and_labels.join(map(re.escape, text))
    expect(page.locator("#reading")).to_have_text(re.compile(f"^{whole}$"))


def press(page, selector):
    page.locator(selector).focus()
    page.keyboard.press("Enter")


def click(page, selector):
    page.locator(selector).click()


by_mouse_and_keyboard = pytest.mark.parametrize("use", [click, press])


@by_mouse_and_keyboard
def test_a_word_and_a_gap_inside_it_are_explained(page, use):
    analyse(page, BRIDGE)
    use(page, "#reading [data-span] >> nth=0")
    expect(page.locator("#detail h2")).to_contain_text("Why is “南京")
    expect(page.locator("#odds")).to_contain_text("to 1")
    expect(page.locator(".terms")).to_contain_text("seen")
    use(page, "#inner-gap-1")
    expect(page.locator("#detail h2")).to_have_text("Why no cut between “南” and “京”?")


@by_mouse_and_keyboard
def test_another_reading_can_be_adopted(page, use):
    analyse(page, BRIDGE)
    use(page, "#panel-readings")
    use(page, "#more-readings")
    expect(page.locator(".readings li")).to_have_count(10)
    second = page.locator(".readings .text").nth(1).inner_text()
    use(page, "#use-reading-2")
    expect(page.locator("#reading")).to_have_text(second)
    expect(page.locator("#detail :focus")).to_have_count(1)


@by_mouse_and_keyboard
def test_the_trellis_of_an_entity_model_is_stepped_through_and_shared(page, new_page, use):
    analyse(page, NEWS)
    use(page, "#panel-trellis")
    use(page, "#trellis-next")
    expect(page.locator(".stepper")).to_contain_text("Step 1 of 18")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#arithmetic")).to_contain_text("position 2, “Merkel”")
    use(page, "#share-panel")

    stranger = new_page()
    stranger.goto(page.get_by_label("Link to this result").input_value())
    use(stranger, "#trellis-next")
    expect(stranger.locator(".stepper")).to_contain_text("Step 3 of 18")
    use(stranger, "#trellis-posterior")
    expect(stranger.locator("#arithmetic")).to_contain_text("likelihood")


@by_mouse_and_keyboard
def test_a_gap_is_pinned_and_the_rest_is_decoded_again(page, use):
    analyse(page, BRIDGE)
    use(page, "#panel-correct")
    use(page, "#gap-3.cut")
    expect(page.locator("#reading")).to_contain_text("市长")
    expect(page.locator("#gap-3")).to_be_focused()
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Enter")
    expect(page.locator("#reading")).to_contain_text("南|京")


@by_mouse_and_keyboard
def test_a_label_is_pinned_over_a_widened_selection(page, use):
    analyse(page, NEWS)
    use(page, "#panel-correct")
    use(page, f"#piece-{NEWS.index('met')}")
    expect(page.locator("#detail h2")).to_have_text("What is “met”?")
    use(page, "#grow-right")
    expect(page.locator("#detail h2")).to_have_text("What is “met officials”?")
    use(page, "button.label:has-text('MISC')")
    expect(page.locator("#reading mark.given")).to_have_text("met officialsMISC")


def test_kept_corrections_train_a_model_that_makes_them(page):
    analyse(page, BRIDGE)
    click(page, "#panel-correct")
    click(page, "#gap-3.cut")
    expect(page.locator("#gap-3.joined")).to_be_visible()
    press(page, "#keep")
    page.get_by_role("link", name="See your 1 correction").click()
    page.get_by_role("button", name="Train a model").press("Enter")
    page.get_by_role("link", name="Try it").click()
    page.locator("#text").fill(BRIDGE)
    expect(page.locator("#reading")).to_contain_text("市长")


def test_every_panel_works_without_javascript(new_page):
    page = new_page(java_script_enabled=False)
    page.goto("/")
    page.locator("#text").fill(BRIDGE)
    click(page, "#panel-why")
    page.get_by_role("button", name="|").first.click()
    expect(page.locator("#detail h2")).to_contain_text("Why a cut between")
    click(page, "#panel-trellis")
    click(page, "#trellis-next")
    expect(page.locator(".stepper")).to_contain_text("Step 1 of 14")
    click(page, "#panel-correct")
    click(page, "#gap-3.cut")
    expect(page.locator("#reading")).to_contain_text("市长")
    click(page, "#keep")
    expect(page.locator(".shelf.sentences")).to_contain_text("市长")


def test_a_character_is_looked_up_inside_a_model(page):
    page.goto("/models/zh-words/inside")
    page.get_by_label("A character or a word").press_sequentially("北京")
    expect(page.locator(".found caption")).to_have_text(["北", "京"])
    with page.expect_request(lambda request: request.method == "POST") as sent:
        page.keyboard.press("Enter")
    assert sent.value.url.endswith("/inside")  # Enter makes no link.
    with page.expect_download() as download:
        page.get_by_role("link", name="A as CSV").click()
    assert download.value.suggested_filename == "transitions.csv"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_panels_fit_a_phone_and_axe_finds_nothing_serious(new_page, scheme):
    page = new_page(viewport={"width": 375, "height": 700}, color_scheme=scheme)
    analyse(page, BRIDGE if scheme == "light" else NEWS)
    for name in "why", "readings", "trellis", "correct":
        click(page, f"#panel-{name}")
        expect(page.locator(f"#panel-{name}")).to_have_attribute("aria-current", "true")
        assert serious_faults(page, "#detail") == {}
        assert page.locator("html").evaluate("root => root.scrollWidth <= root.clientWidth")
