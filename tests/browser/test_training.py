import re

from playwright.sync_api import expect

from tests.drills.corpus import entities_corpus, words_corpus


def choose_file(page, label, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.get_by_label(label).set_input_files(file)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_upload_check_train_read_the_report_and_try(page):
    page.goto("/train")
    choose_file(page, "Corpus files", "人名.txt", entities_corpus().decode().encode("gbk"))
    press(page, "Upload and check")
    expect(page.get_by_label("Encoding")).to_have_attribute("placeholder", "gb18030 (automatic)")
    expect(page.locator(".figures dd").first).to_have_text("200")
    page.get_by_label("Encoding").fill("gbk")
    with page.expect_navigation():
        page.get_by_label("Encoding").press("Enter")
    expect(page.get_by_label("Encoding")).to_have_value("gbk")  # Read again, and not trained.
    press(page, "Train")
    expect(page.get_by_text("held out at random")).to_be_visible()
    expect(page.get_by_role("link", name="Try it")).to_be_in_viewport()

    page.get_by_title("LOC → PER").click()
    expect(page.locator("#mistakes .tabs")).to_contain_text("LOC → PER")
    expect(page.locator(".mistake").first.locator("mark small")).to_have_text(["LOC", "PER"])
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as CSV").click()
    assert "/LOC]" in download.value.path().read_text(encoding="utf-8-sig")

    press(page, "Draw the learning curve")
    expect(page.locator("#curve circle")).to_have_count(5)

    page.get_by_role("link", name="Try it").click()
    expect(page.locator("[name=model] option:checked")).to_have_text("人名")
    page.locator("textarea[name=text]").fill("张伟在图书馆看黑龙江老师很忙")
    expect(page.locator("#result .text mark")).to_have_text(["张伟PER", "黑龙江LOC"])


def test_changing_a_choice_reads_the_corpus_again(page):
    page.goto("/train")
    press(page, "Upload and check")
    expect(page.get_by_role("alert")).to_contain_text("There is no corpus")
    page.get_by_label("Or paste a corpus").fill("他/r 来到/v 北京/ns\n王/nr 晓/nr 很/d 忙/a")
    press(page, "Upload and check")
    expect(page.locator(".preview").first).to_have_text("他|来到|北京")
    page.get_by_label("Task").select_option("entities")
    expect(page.locator(".preview mark")).to_have_text(["北京LOC", "王晓PER"])


def test_train_rename_compare_and_delete_without_javascript(new_page):
    page = new_page(java_script_enabled=False)
    page.goto("/train")
    choose_file(page, "Corpus files", "words.txt", words_corpus())
    press(page, "Upload and check")
    press(page, "Train")
    expect(page.get_by_text("held out at random")).to_be_visible()
    page.get_by_label("Name").fill("<b>mine</b>")
    press(page, "Rename")
    expect(page.get_by_role("heading", level=1)).to_have_text("<b>mine</b>")

    page.get_by_role("link", name="Compare").click()
    page.get_by_label("Text", exact=True).fill("我们参观了中华人民共和国的黑龙江")
    press(page, "Compare")
    expect(page.locator(".versus .text").first).to_have_text(re.compile(r"^我们\|"))
    expect(page.locator(".versus .marked").first).to_be_visible()

    page.goto("/models")
    press(page, "Delete")
    expect(page.get_by_text("You have no models yet.")).to_be_visible()


def test_by_keyboard_on_a_slow_network_a_name_survives_and_a_double_click_trains_once(new_page):
    page = new_page(viewport={"width": 360, "height": 700})
    name = "a_long_name" * 9
    page.goto("/train")
    choose_file(page, "Corpus files", "train.txt", entities_corpus().replace(b"-PER", b"-person"))
    page.get_by_role("button", name="Upload and check").press("Enter")
    page.get_by_label("Name", exact=True).fill(name)

    def name_survives(expected):
        page.reload()
        expect(page.locator("#name")).to_have_value(expected)
        page.get_by_role("link", name="Models", exact=True).click()
        page.go_back()
        for language in "中文", "English":
            page.get_by_role("link", name=language).click()
            expect(page.locator("a.language")).not_to_have_text(language)
            expect(page.locator("#name")).to_have_value(expected)

    name_survives(name)
    network = page.context.new_cdp_session(page)
    slow = {"offline": False, "latency": 300, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", slow)
    page.get_by_label("Start from").press_sequentially("zh-resume")
    expect(page.locator("[name='label:NAME']")).to_contain_text("Same as person (automatic)")
    expect(page.get_by_label("Start from")).to_be_focused()
    expect(page.get_by_label("Start from")).to_be_in_viewport()

    # Polls meet a proxy's error until the job has long ended.
    failed = []
    page.route("**/progress", lambda route: failed.append(route.fulfill(status=502, body="Bad")))
    page.get_by_role("button", name="Train", exact=True).dblclick()
    with page.expect_response("**/progress"):
        page.get_by_label("Name", exact=True).fill("typed meanwhile")
    expect(page.locator("main")).to_contain_text("Training…")
    assert failed and not re.search("Bad|Waiting", page.locator("main").inner_text())
    network.send("Network.emulateNetworkConditions", slow | {"latency": 0})
    page.unroute("**/progress")
    expect(page.locator("td.rival", has_text="zh-resume")).to_be_visible()
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    name_survives("typed meanwhile")
    assert len(page.request.get("/api/models").json()["models"]) == 1
