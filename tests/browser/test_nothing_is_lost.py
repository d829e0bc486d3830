"""Back, reload, a slow network and a failing proxy lose nothing, and the window stays put."""

from playwright.sync_api import expect

TEXT = "他来到了北京"
LONG = "他来到了北京，看见满地的落花，站了很久也没有说话。\n" * 170


def settle(page):
    page.wait_for_function("() => !running && !waiting.length && !unsent.size && !restoring")


def analyse(page, text):
    page.goto("/")
    page.locator("#text").fill(text)
    settle(page)


def slow_down(page):
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    unlimited = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", unlimited | {"latency": 500})


def test_the_text_dictionary_and_pins_outlast_back_reload_and_the_language_switch(page):
    analyse(page, TEXT)
    page.locator("#options summary").click()
    page.locator("#dictionary").fill("他来")
    page.locator("[name=discover]").uncheck()
    page.locator("#panel-correct").click()
    page.locator("#gap-5").click()
    expect(page.locator("#reading")).to_have_text("他来|到|了|北|京")
    page.locator("#text").press("Home")
    page.keyboard.insert_text("好。")
    settle(page)

    def go_and_come_back():
        page.get_by_role("link", name="API", exact=True).click()
        page.go_back()

    for leave in page.reload, go_and_come_back, page.locator("a.language").click, page.reload:
        leave()
        expect(page.locator("#reading")).to_have_text("好|。|他来|到|了|北|京")
        expect(page.locator("#dictionary")).to_have_value("他来")
        expect(page.locator("[name=discover]")).not_to_be_checked()
    expect(page.locator("#tab-index")).to_have_text("索引")
    page.locator(".examples a").first.click()
    expect(page.locator("#dictionary")).to_have_value("")


def test_a_comparison_outlasts_them_too(page):
    page.goto("/models/compare")
    page.locator("#second").select_option("zh-words")
    page.locator("textarea").fill("他喜欢吃螺蛳粉")
    for leave in page.reload, page.locator("a.language").click:
        leave()
        expect(page.locator("#comparison")).to_contain_text("喜欢")
        expect(page.locator("#second")).to_have_value("zh-words")


def test_on_a_slow_network_each_press_acts_once_and_in_order(page):
    analyse(page, TEXT)
    page.locator("#panel-correct").click()
    settle(page)
    slow_down(page)
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request))
    for button in "#gap-1", "#gap-5", "#keep":
        page.locator(button).press("Enter")
    page.locator("#share").dblclick()
    page.locator("#share").press("Enter")
    settle(page)
    assert [request.url.split("?")[0].rpartition("/")[2] for request in sent] == [
        *["", "", "corrections", "share"]
    ]
    assert '[[1, 1, "join"], [5, 5, "cut"]]' in sent[2].post_data
    expect(page.get_by_label("Link to this result")).to_be_in_viewport()


def test_a_proxys_error_replaces_nothing_and_is_seen(page):
    analyse(page, LONG)
    page.route("**/?page=2", lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"))
    page.locator("#next-1").click()
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(page.locator("#next-1")).to_be_in_viewport()
    expect(page.locator("body")).not_to_contain_text("Bad Gateway")


def test_the_window_stays_with_what_was_pressed(page):
    def top(selector):
        return page.locator(selector).bounding_box()["y"]

    def has_stayed(selector, before):
        """A window scrolls by whole pixels, but a font can leave a button between two."""
        return abs(top(selector) - before) < 1

    analyse(page, LONG)
    page.evaluate("scrollBy(0, document.querySelector('.toolbar').getBoundingClientRect().top - 9)")
    for button in "#next-0", "#tab-index", "#tab-text", "#share":
        before = top(button)
        page.locator(button).press("Enter")
        settle(page)
        assert has_stayed(button, before), button
        expect(page.locator(button)).to_be_focused()
    expect(page.get_by_label("Link to this result")).to_be_in_viewport()

    page.locator("#reading [tabindex='0']").press("Enter")
    expect(page.locator("#detail h2")).to_be_in_viewport()
    page.locator("#panel-correct").press("Enter")
    page.locator("#gap-5").focus()
    before = top("#gap-5")
    page.keyboard.press("Enter")
    expect(page.locator(".pin")).to_have_count(1)
    assert has_stayed("#gap-5", before)

    page.locator("#next-1").press("Enter")
    expect(page.locator("#page")).to_have_value("3")
    expect(page.locator("#page")).to_be_in_viewport()


def test_only_options_that_do_something_are_offered(page):
    page.goto("/")
    page.locator("#options summary").click()
    for task, offered in ("tags", 2), ("entities", 1), ("words", 3):
        page.locator(f"[name=task][value={task}]").check()
        expect(page.locator("#options [type=checkbox]:visible")).to_have_count(offered)


def test_without_javascript_a_phone_fits_the_page_and_the_language_switch_keeps_the_text(new_page):
    page = new_page(java_script_enabled=False, viewport={"width": 320, "height": 640})
    page.goto("/")
    page.locator("#text").fill(TEXT)
    page.locator("#options summary").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    page.locator("label.language").click()
    expect(page.get_by_label("要分析的文本")).to_have_value(TEXT)


def test_what_is_typed_during_an_upload_is_kept(page):
    analyse(page, TEXT)
    page.locator("#options summary").click()
    slow_down(page)
    file = {"name": "words.txt", "mimeType": "text/plain", "buffer": "他来".encode()}
    page.locator("#dictionary_file").set_input_files(file)
    page.locator("#text").fill("他来了北京")
    page.locator("#dictionary").fill("了北")
    expect(page.locator("#reading")).to_have_text("他来|了北|京")
    expect(page.locator("#text")).to_have_value("他来了北京")
    expect(page.locator("#dictionary")).to_have_value("了北")
