"""From files to a corrected index."""

import threading

from playwright.sync_api import expect

from hmmcore import Model
from hmmweb.store import work
from tests.browser.test_accessibility import audit

CHAPTER = (
    "Chapter {}\n\nThen Anna Weber said that Peter Hall was in Paris.\n\nThen Anna said so too.\n\n"
    + "It was a long and quiet day, and nothing at all happened in the house. " * 40
)


def test_by_keyboard_from_two_files_to_a_corrected_index(page, monkeypatch):
    may_finish, discover = threading.Event(), Model.discover

    def slowly(model, text, dictionary=None, progress=None):
        if "Chapter" in text:  # The example, which is read first, is not held up.
            progress(0.5)
            may_finish.wait(60)
        return discover(model, text, dictionary, progress)

    monkeypatch.setattr(Model, "discover", slowly)
    monkeypatch.setattr(work, "PATIENCE_SECONDS", 0.1)
    page.goto("/?model=en-news")
    page.locator("#options summary").press("Enter")
    page.locator("#dictionary").fill("Anna Weber\tPER\nAnna\tPER\nPeter Hall\tPER")
    files = [
        {"name": f"{n}.txt", "mimeType": "text/plain", "buffer": CHAPTER.format(n).encode()}
        for n in (1, 2)
    ]
    page.get_by_label("Open files").set_input_files(files)
    expect(page.locator(".working")).to_contain_text("50%")
    with page.expect_response(lambda response: response.status == 502):  # It ends no polling.
        page.route("**/?view=*", lambda route: route.fulfill(status=502), times=1)
    may_finish.set()
    expect(page.locator("#reading")).to_contain_text("Anna WeberPER")
    expect(page.locator("#document")).to_contain_text("characters.")

    names = page.locator("#entries .entry")
    page.locator("#tab-index").press("Enter")
    page.locator("#merges summary").press("Enter")
    audit(page)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Anna Weber Anna PER 4")).to_be_visible()
    page.get_by_role("button", name="Reject “Paris”").press("Enter")
    expect(page.locator("#decisions summary")).to_have_text("Your decisions: 2")
    expect(page.get_by_role("button", name="Reject “Peter Hall”")).to_be_focused()
    asked = []
    page.once("dialog", lambda dialog: asked.append(dialog.dismiss()))
    page.get_by_role("button", name="Close").press("Enter")
    assert asked
    page.locator("#find").press_sequentially("hall")
    expect(names).to_have_text(["Peter Hall"])
    expect(page.locator("#find")).to_be_focused()

    page.reload()
    expect(names).to_have_text(["Peter Hall"])
    page.locator("#entries li > button").first.press("Enter")
    expect(page.locator("h2#summary")).to_be_focused()
    page.locator("#change-entry summary").press("Enter")
    audit(page)
    page.locator(".occurrences button").last.press("Enter")
    expect(page.locator("#reading .marked")).to_be_focused()
    expect(page.locator("#reading .marked")).to_be_in_viewport()
    expect(page.locator("#reading")).to_contain_text("was in Paris.")
    page.locator("#to-entry").press("Enter")
    expect(page.locator(".occurrences button").last).to_be_focused()
    page.locator("#tab-overview").press("Enter")
    expect(page.locator(".strips .entry")).to_have_text(["Anna Weber", "Peter Hall"])
    audit(page)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Close").press("Enter")
    expect(page.locator("#text")).to_be_visible()
