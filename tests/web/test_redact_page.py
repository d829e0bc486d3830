"""The redaction page and its JSON routes, and a random review held to a plain model of one."""

import gc
import io
import json
import re
import tempfile
import zipfile
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from hmmcore import Dictionary, redact
from hmmcore.redaction.labels import USUAL
from hmmweb.commands import main
from hmmweb.factory import create_app
from hmmweb.settings import Settings
from tests.core.made_files import saved, unpacked, workbook

PEOPLE = ["Margaret Okafor", "Daniel Whitfield", "Priyanka Raghunathan"]
PHONE, PROJECT = "415-555-2671", "the blue harbour plan"
TEXT = (
    f"Yesterday {PEOPLE[0]} met {PEOPLE[1]} to talk about {PROJECT}.\n"
    f"It was {PEOPLE[2]} who gave the number {PHONE} to Mr. Whitfield.\n"
)
DOUBTED = "昨天小敏和阿宝去找海棠玩，石头也来了，大家都说高兴。后来青山和老白也到了，月季没有来。"


class Tab:
    """A browser tab without JavaScript, which posts the page's form as it was last drawn."""

    def __init__(self, client, address):
        self.client, self.address = client, address
        self.reload()

    @classmethod
    def opening(cls, client, text="", **files):
        sent = [(io.BytesIO(data), name) for name, data in files.items()]
        return cls(client, client.post("/redact", data={"text": text, "files": sent}).location)

    def reload(self):
        self.page = BeautifulSoup(self.client.get(self.address).text, "html.parser")

    def post(self, address, **changed):
        fields = {}
        for field in self.page.select("#query [name], [form=query][name]"):
            is_unticked = (
                field.get("type") in ("checkbox", "radio") and "checked" not in field.attrs
            )
            if field.name == "input" and not is_unticked:
                fields.setdefault(field["name"], []).append(field.get("value", "on"))
        return self.client.post(address, data=fields | changed)

    def press(self, button, **changed):
        button = self.page.select_one(button) if isinstance(button, str) else button
        pressed = {button["name"]: button.get("value", "")} if button.get("name") else {}
        reply = self.post(button["formaction"], **pressed, **changed)
        self.page = BeautifulSoup(reply.text, "html.parser")
        return reply

    def rows(self):
        return {row.select_one(".entry").text: row for row in self.page.select(".name")}

    @property
    def redacted(self):
        return self.post(f"{self.address}/text").text

    @property
    def key(self):
        return self.post(f"{self.address}/key").json


def test_every_interface_gives_the_same_text(client):
    for text in TEXT, DOUBTED:
        for care in "normal", "high":
            tab = Tab.opening(client, text)
            tab.press("#apply", care=care)
            by_json = client.post("/api/redact", json={"text": text, "care": care}).json
            by_command = CliRunner().invoke(main, ["redact", "--care", care], input=text).stdout
            done = redact(text, care=care)
            assert tab.redacted == by_json["text"] == by_command == done.text
            assert tab.key == by_json["key"] == done.key.to_dict()


def test_the_doubtful_come_first_and_then_those_that_were_left(client):
    tab = Tab.opening(client, DOUBTED)
    states = [row.select_one(".stand-in") is not None for row in tab.rows().values()]
    assert states == sorted(states, reverse=True) and set(states) == {True, False}
    (hidden, *_), left = tab.rows(), list(tab.rows())[states.index(False)]
    assert hidden not in tab.redacted and left in tab.redacted
    tab.press(tab.rows()[hidden].select_one("[data-key=k]"))
    tab.press(tab.rows()[left].select_one("[data-key=h]"))
    assert hidden in tab.redacted and left not in tab.redacted
    assert not {hidden, left} & tab.rows().keys()


def test_two_spellings_can_be_parted_and_two_names_joined(client):
    tab = Tab.opening(client, TEXT)
    tab.press("#view-hidden")
    tab.press(tab.rows()[PEOPLE[1]].select_one(".about button"))
    tab.press("#part-1")
    assert tab.key["names"]["[PERSON 4]"] == "Whitfield"
    first = next(
        option for option in tab.page.select("#same-as option") if option.text == PEOPLE[0]
    )
    tab.press("#merge", merge=first["value"])
    assert tab.redacted.startswith("Yesterday [PERSON 1] met [PERSON 1] to")


def test_a_stretch_that_the_text_lacks_is_refused(client):
    tab = Tab.opening(client, TEXT)
    tab.press("#view-text")
    assert tab.press("#hide-words", stretch="arbou").status_code == 400
    assert "does not have that" in tab.page.select_one(".notice.error").text


def test_several_files_come_back_in_a_zip_and_are_restored_by_the_keys_file(client):
    book = saved(workbook(people=[["姓名", "电话"], ["李晓梅", 13924681357]]))
    tab = Tab.opening(client, **{"Margaret_Okafor.txt": TEXT.encode(), "list.xlsx": book})
    files = unpacked(tab.post(f"{tab.address}/files").data)
    assert list(files) == ["[PERSON 1].txt", "list.xlsx"]
    assert not any("李晓梅".encode() in part for part in unpacked(files["list.xlsx"]).values())
    sent = {
        "key": (io.BytesIO(json.dumps(tab.key).encode()), "key.json"),
        "files": [(io.BytesIO(data), name) for name, data in files.items()],
    }
    back = client.post("/redact/restore", data=sent | {"as_files": ""})
    assert zipfile.ZipFile(io.BytesIO(back.data)).read("Margaret Okafor.txt").decode() == TEXT


def test_an_answer_is_restored_as_text_and_not_as_markup(client):
    tab = Tab.opening(client, TEXT)
    sent = {"review": tab.address.rpartition("/")[2], "answer": "<b>Person 2</b>, not [PERSON 9]"}
    page = BeautifulSoup(client.post("/redact/restore", data=sent).text, "html.parser")
    assert page.select_one("#restored-text").text == "<b>Daniel Whitfield</b>, not [PERSON 9]"
    assert "[PERSON 9]" in page.select_one(".notice").text


def test_the_secret_is_in_no_address_and_closing_leaves_no_byte_of_it(
    app, client, tmp_path, caplog
):
    tab = Tab.opening(client, **{"Okafor notes.txt": TEXT.encode()})
    for view in "hidden", "text", "result":
        assert "no-store" in tab.press(f"#view-{view}").headers["Cache-Control"]
        addresses = re.findall(r'(?:href|action|hx-post|data-copy-from)="([^"]*)', str(tab.page))
        assert not re.search("Okafor|Whitfield", " ".join([*addresses, tab.page.title.text]))
    stranger = app.test_client()
    assert stranger.get(tab.address).status_code == 400
    assert stranger.post(f"{tab.address}/key").status_code == 400

    def files_with_it():
        files = filter(Path.is_file, (tmp_path / "data").rglob("*"))
        return [file for file in files if b"Okafor" in file.read_bytes()]

    assert files_with_it()
    client.post(f"{tab.address}/close")
    assert files_with_it() == [] and "Okafor" not in caplog.text
    assert tab.post(f"{tab.address}/key").status_code == 400


def test_a_file_that_cannot_be_read_says_why_and_can_be_closed(client):
    tab = Tab.opening(client, **{"broken.docx": b"PK\3\4 nothing"})
    assert "broken.docx" in tab.page.select_one(".notice.error").text
    assert tab.page.select_one("form[action$=close]")


def test_a_batch_is_read_as_one_and_goes_on_with_an_earlier_key(client):
    first = client.post("/api/redact", json={"text": TEXT}).json
    texts = ["Ask Thomas Lindqvist, or Daniel Whitfield.", "lindqvist"]
    second = client.post("/api/redact", json={"texts": texts, "key": first["key"]}).json
    assert second["texts"] == ["Ask [PERSON 4], or [PERSON 2].", "[PERSON 4]"]
    assert second["spans"][1][0]["start"] == 0
    assert client.post(
        "/api/restore", json={"texts": second["texts"], "key": second["key"]}
    ).json == {"texts": texts}


@pytest.mark.parametrize(
    ("body", "status"),
    [
        *[(body, 400) for body in ({}, {"text": 1}, {"texts": [1]}, {"text": "a", "texts": []})],
        *[({"text": "a", name: 1}, 400) for name in ("hide", "keep", "care", "key", "black_out")],
        *[({"text": "a", "model": model}, 400) for model in ("zh-words", "/etc/passwd")],
        ({"text": "a", "hide": ["ORGG"]}, 400),
        ({"texts": ["a" * 600] * 2}, 413),
    ],
)
def test_a_faulty_body_is_refused(make_app, body, status):
    reply = make_app(max_text_characters=1000).test_client().post("/api/redact", json=body)
    assert (reply.status_code, list(reply.json)) == (status, ["error"])


def test_a_key_cannot_blow_a_short_text_up(make_app):
    key = redact("").key.to_dict() | {"names": {"[PERSON 1]": "a" * 900}}
    client = make_app(max_text_characters=1000).test_client()
    assert client.post("/api/restore", json={"text": "person1 " * 9, "key": key}).status_code == 413


class RandomReview(RuleBasedStateMachine):
    """The model is what each press left to be kept and hidden, and whether phones are hidden."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.start()
        self.tab = Tab.opening(self.client, TEXT)
        self.states, self.hides_phones = [frozenset()], True

    def start(self):
        self.client = create_app(Settings(data=Path(self.folder.name))).test_client()

    def teardown(self):
        self.folder.cleanup()

    def note(self, said):
        if said != self.states[-1]:
            self.states.append(said)

    @rule(name=st.sampled_from([*PEOPLE, PHONE, PROJECT]))
    def keep(self, name):
        self.tab.press("#view-hidden")
        if row := self.tab.rows().get(name):
            self.tab.press(row.select_one("[data-key=k]"))
            self.note(self.states[-1] | {("keep", name)})

    @rule(name=st.sampled_from([PEOPLE[0], PROJECT]))
    def hide(self, name):
        if ("hide", name) not in self.states[-1] or ("keep", name) in self.states[-1]:
            self.tab.press("#view-text")
            self.tab.press("#hide-words" if name == PROJECT else "#hide-person", stretch=name)
            self.note(self.states[-1] - {("keep", name)} | {("hide", name)})

    @rule()
    def step_back(self):
        if self.tab.page.select_one("#step-back"):
            self.tab.press("#step-back")
            self.states.pop()
        else:
            assert len(self.states) == 1

    @rule()
    def undo_all(self):
        if self.states[-1]:
            self.tab.press("#undo-all")
            self.note(frozenset())

    @rule(care=st.sampled_from(["low", "normal"]), hides_phones=st.booleans())
    def choose(self, care, hides_phones):
        ticked = [label for label in USUAL if label != "PHONE" or hides_phones]
        self.tab.press("#apply", care=care, hide=ticked)
        self.hides_phones = hides_phones

    @rule()
    def restart_and_reload(self):
        cookies = self.client._cookies
        self.start()
        self.client._cookies, self.tab.client = cookies, self.client
        self.tab.reload()

    @invariant()
    def shows_what_the_model_says(self):
        said, redacted = self.states[-1], self.tab.redacted
        hidden = {*PEOPLE, *[PHONE] * self.hides_phones, *(n for how, n in said if how == "hide")}
        hidden -= {name for how, name in said if how == "keep"}
        assert {name for name in [*PEOPLE, PHONE, PROJECT] if name not in redacted} == hidden
        assert ("Mr. Whitfield" in redacted) == (PEOPLE[1] not in hidden)
        key = self.tab.key
        assert (
            self.client.post("/api/restore", json={"text": redacted, "key": key}).json["text"]
            == TEXT
        )


def test_a_random_review_ends_as_its_presses_say():
    quick = settings(
        max_examples=3, stateful_step_count=14, deadline=None, derandomize=True, database=None
    )
    run_state_machine_as_test(RandomReview, settings=quick)


def test_no_worker_remembers_the_words_that_were_to_be_hidden(client):
    secret = PROJECT.replace("blue", "green")
    reply = client.post("/api/redact", json={"text": f"It is {secret}.", "dictionary": [secret]})
    assert reply.json["text"] == "It is [TERM 1]."
    gc.collect()
    dictionaries = [each for each in gc.get_objects() if type(each) is Dictionary]
    assert not any(secret in source for each in dictionaries for source in each.sources)
