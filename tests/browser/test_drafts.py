"""Whatever is done on the first page, and however it is left, nothing of it is lost."""

from dataclasses import dataclass, field
from random import Random

from playwright.sync_api import expect

from tests.browser.test_nothing_is_lost import analyse, settle

TEXT, FILE_TEXT = "他来到了北京", "今天天气很好"


def text_file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


@dataclass
class Visitor:
    """Each method acts in the browser and on the fields, which say what the page must hold."""

    page: object
    random: Random
    text: str = TEXT
    entries: str = ""
    has_dictionary_file: bool = False
    has_document: bool = False
    pinned: set = field(default_factory=set)
    """This holds whichever of "text" and "document" has a pin."""

    @property
    def shown(self):
        return "document" if self.has_document else "text"

    def type_text(self):
        if not self.has_document:
            self.text += self.random.choice(["。好", "\n再见"])
            self.page.locator("#text").fill(self.text)

    def type_entry(self):
        self.entries += self.random.choice(["云计算\n", "大数据\n"])
        self.page.locator("#dictionary").fill(self.entries)

    def pin(self):
        if self.shown not in self.pinned:
            self.pinned.add(self.shown)
            self.page.locator("#panel-correct").click()
            self.page.locator("#gap-1").click()

    def open_or_close_a_document(self):
        if self.has_document:
            self.page.locator("#document [name=close]").click()
        else:
            self.page.locator("#text_file").set_input_files(text_file("note.txt", FILE_TEXT))
        self.has_document = not self.has_document
        self.pinned.discard("document")

    def add_a_dictionary_file(self):
        self.has_dictionary_file = True
        self.page.locator("#dictionary_file").set_input_files(text_file("words.txt", "区块链"))

    def reload(self):
        self.page.reload()

    def leave_and_come_back(self):
        self.page.goto("/kept")
        self.page.go_back()

    def switch_language(self):
        with self.page.expect_navigation():
            self.page.locator("a.language").click()

    def reload_while_the_server_is_down(self):
        def refuse(route):
            route.fulfill(status=502) if route.request.method == "POST" else route.continue_()

        self.page.route("**/", refuse)
        for _ in range(2):  # Leaving the failed page must not save over the draft.
            self.page.reload()
            expect(self.page.locator(".not-restored textarea").first).to_have_value(self.text)
            expect(self.page.locator("#query")).to_have_count(0)
        self.page.unroute("**/")
        with self.page.expect_navigation():
            self.page.locator(".not-restored .primary").click()

    def check(self):
        page = self.page
        settle(page)
        expect(page.locator("#text")).to_have_value(self.text)
        expect(page.locator("#dictionary")).to_have_value(self.entries)
        expect(page.locator("[name=document]")).to_have_count(self.has_document + 0)
        expect(page.locator("[name=kept_dictionary]")).to_have_count(self.has_dictionary_file + 0)
        expect(page.locator("#reading")).to_contain_text("天" if self.has_document else "京")
        expect(page.locator("[name=pins]")).to_have_count((self.shown in self.pinned) + 0)


def test_any_order_of_edits_files_and_departures_loses_nothing(page):
    edits = ["type_text", "type_entry", "pin", "open_or_close_a_document"] * 3
    departures = [
        "reload",
        "leave_and_come_back",
        "switch_language",
        "reload_while_the_server_is_down",
    ]
    actions = [*edits, *departures, "reload", *["add_a_dictionary_file"] * 2]
    visitor = Visitor(page, Random(1))
    analyse(page, TEXT)
    page.locator("#options summary").click()
    for action in visitor.random.sample(actions, len(actions)):
        getattr(visitor, action)()
        visitor.check()


def test_edits_to_a_copy_outlast_its_link(page):
    link = page.request.post("/api/results", data={"text": TEXT}).json()
    page.goto(f"/?copy={link['id']}")
    page.locator("#text").fill(FILE_TEXT)
    settle(page)
    assert page.request.delete(f"/api/results/{link['id']}").ok
    page.reload()
    expect(page.locator("#text")).to_have_value(FILE_TEXT)
