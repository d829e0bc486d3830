"""From raw sentences to a model, as a person does it."""

from playwright.sync_api import expect

from tests.browser.test_accessibility import audit
from tests.web.labelling import notes, right_marks

PHONE = {"viewport": {"width": 390, "height": 750}, "has_touch": True, "is_mobile": True}


def start(page, text, labels=None):
    page.goto("/label")
    page.get_by_label("Paste the text").fill(text)
    if labels:
        page.get_by_label("Labels", exact=True).fill(labels)
    else:
        page.get_by_label("Words", exact=True).check()
    page.get_by_role("button", name="Start labelling").press("Enter")
    expect(page.locator("#labelled")).to_contain_text("0 of")
    page.wait_for_load_state()  # Keys do nothing until the page's script has come.


def piece(page, text):
    return page.locator("#sentence [data-piece]").get_by_text(text, exact=True).first


def marks(page):
    return page.locator("#sentence mark")


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def test_raw_sentences_become_a_model_that_finds_unseen_names(page):
    start(page, "\n\n".join(notes(16)), "DRUG")
    page.keyboard.press("n")
    page.keyboard.type("DISEASE\n")
    expect(page.locator("[data-name=DISEASE]")).to_be_visible()
    audit(page)
    for done in range(1, 17):
        expect(page.locator("#sentence")).to_be_focused()
        text, places = page.evaluate("[editor.characters.join(''), editor.places]")
        right = {start: label for start, _, label in right_marks(text)}
        if page.evaluate("JSON.parse(editor.form.marks.value)") != right_marks(text):
            press(page, "Home Shift+End 0 Home")
            for start_, _ in places:
                press(page, {"DRUG": "1", "DISEASE": "2", None: ""}[right.get(start_)])
                press(page, "ArrowRight")
        page.keyboard.press("Enter")
        expect(page.locator("#labelled")).to_contain_text(f"{done} of 16")
    page.locator("#done").get_by_role("button", name="Train a model").press("Enter")
    expect(page.get_by_text("Precision").first).to_be_visible()
    page.get_by_role("link", name="Try it").first.click()
    page.locator("#text").fill("She takes naproxen for her psoriasis.")
    expect(page.locator("#reading mark")).to_have_text(["naproxenDRUG", "psoriasisDISEASE"])


def test_on_a_phone_marks_survive_a_reload_and_a_lost_request(new_page):
    page = new_page(**PHONE)
    start(page, "患者因哮喘服用布洛芬。😀后来又给了布洛芬。", "药物，疾病")
    for character in "布芬":
        piece(page, character).tap()
    page.get_by_role("button", name="药物").tap()
    for character in "哮喘":
        piece(page, character).tap()
    page.get_by_role("button", name="疾病").tap()
    page.reload()
    expect(marks(page)).to_have_text(["哮喘疾病", "布洛芬药物"])

    page.route("**/sentences/1", lambda route: route.abort(), times=1)
    page.locator("#accept").tap()
    expect(page.locator(".notice.error")).to_contain_text("did not answer")
    page.locator("#accept").tap()
    expect(page.locator("#labelled")).to_contain_text("1 of 2")
    expect(marks(page)).to_contain_text(["布洛芬药物"])
    page.locator("#undo").tap()
    expect(marks(page)).to_have_text(["哮喘疾病", "布洛芬药物"])


def test_words_are_cut_by_dragging_and_keys_and_a_slow_reply_takes_no_second_press(page):
    start(page, "我们学习语言。今天下雨。明天天晴。")
    words = page.locator("#sentence .word")
    piece(page, "们").drag_to(piece(page, "习"))
    expect(words.nth(1)).to_have_text("们学习|")
    press(page, "Home Space")
    expect(words.first).to_have_text("我们学习|")
    press(page, "u")
    expect(words.first).to_have_text("我|")

    held = []
    page.route("**/sentences/1", lambda route: held.append(route), times=1)
    press(page, "Enter")
    expect(page.locator("[aria-busy=true]")).to_be_visible()
    press(page, "s Enter")
    held[0].continue_()
    expect(page.locator("#labelled")).to_contain_text("1 of 3")
    page.get_by_role("link", name="Sentences").click()
    expect(page.locator(".sentences .text")).to_contain_text(["我|们学习|"])
    expect(page.get_by_role("option", name="Not labelled yet (2)")).to_be_attached()
    audit(page)


def test_labelling_works_without_javascript(new_page):
    page = new_page(java_script_enabled=False)
    start(page, "She takes folic acid. He does not.", "DRUG")
    page.locator("#phrase").fill("folic acid")
    page.get_by_role("button", name="DRUG").click()
    page.locator("#accept").click()
    expect(page.locator(".sentences mark")).to_have_text("folic acidDRUG")


def test_undo_steps_back_through_a_new_label_a_reload_and_quick_presses(page):
    start(page, "Ann came. Bob left. Eve sang. Joe ran.", "WHO")
    for done in 1, 2, 3:
        press(page, "Enter")
        expect(page.locator("#labelled")).to_contain_text(f"{done} of 4")
    press(page, "Home 0 Shift+End 1 Escape n")
    page.keyboard.type("WHAT\n")
    expect(page.locator("[data-name=WHAT]")).to_be_visible()
    page.reload()
    expect(marks(page)).to_have_count(1)
    press(page, "u")
    expect(page.locator("[data-name=WHAT]")).to_have_count(0)
    press(page, "u u")
    expect(marks(page)).to_have_count(0)
    expect(page.locator("#labelled")).to_contain_text("3 of 4")
    press(page, "u u u")
    expect(page.locator("#labelled")).to_contain_text("0 of 4")


def test_a_mark_is_widened_by_taps(new_page):
    page = new_page(**PHONE)
    start(page, "患者服用阿司匹林。", "药物，疾病")
    for character in "司匹":
        piece(page, character).tap()
    page.reload()
    for character in "司林阿":
        piece(page, character).tap()
    expect(marks(page)).to_have_text(["阿司匹林药物"])


def test_an_arriving_suggestion_keeps_the_selection(page):
    held = []
    page.route("**/*?awaited", lambda route: held.append(route))
    page.goto("/label")
    page.get_by_label("Paste the text").fill("She takes folic acid and aspirin.")
    page.locator("#with-terms summary").click()
    page.locator("#terms").fill("aspirin,DRUG")
    with page.expect_request("**/*?awaited"):
        page.get_by_role("button", name="Start labelling").press("Enter")
    press(page, "ArrowRight ArrowRight Shift+ArrowRight")
    page.unroute("**/*?awaited")
    expect(marks(page)).to_have_text(["aspirinDRUG"])
    press(page, "1")
    expect(marks(page)).to_have_text(["folic acidDRUG", "aspirinDRUG"])


def test_the_box_shows_every_saved_term_and_a_merge_is_asked_for(page):
    start(page, "She takes aspirin.", "DRUG, DISEASE")
    page.get_by_role("link", name="Settings").click()
    page.locator("#terms").fill("gout,DISEASE")
    file = {"name": "terms.txt", "mimeType": "text/plain", "buffer": b"aspirin,DRUG"}
    page.locator("#term-files").set_input_files(file)
    page.get_by_role("button", name="Save the terms").click()
    expect(page.locator("#terms")).to_have_value('"aspirin"\tDRUG\n"gout"\tDISEASE')
    page.get_by_label("New name for DISEASE").fill("drug")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Merge the labels").click()
    expect(page.locator("#terms")).to_have_value('"aspirin"\tDRUG\n"gout"\tDRUG')
