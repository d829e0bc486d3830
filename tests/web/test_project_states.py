"""Random work on a labelling project, against a plain model of what the person decided."""

import json
import tempfile
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from hmmweb.factory import create_app
from hmmweb.labelling.labels import typed_names
from hmmweb.settings import Settings
from tests.web.labelling import Shown, labelled, no_learner, start  # noqa: F401

TEXTS = ["Ann came.", "Bob left.", "Eve sang."]
NAMES = st.sampled_from(["DRUG", "DISEASE", "药物", "Job title"])
TERMS = st.sampled_from(["aspirin", "gout", "folic acid"])
FOLDER = tempfile.TemporaryDirectory()
APP = create_app(Settings(data=Path(FOLDER.name), trainings_per_minute=10**6))


class Label:
    """Marks hold the label itself, so they follow its name. A removed one has none."""

    def __init__(self, name):
        self.name = name


class Project(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.client = APP.test_client()
        self.url = start(self.client, "\n\n".join(TEXTS))
        self.labels = [Label("DRUG"), Label("DISEASE")]
        self.marks, self.terms, self.steps = {}, {}, []
        self.open_box()

    def label(self, name):
        return next((label for label in self.labels if label.name == name), None)

    def settings_page(self):
        return BeautifulSoup(self.client.get(f"{self.url}/settings").text, "lxml")

    def keys(self):
        return json.loads(self.settings_page().select_one("[name=stamp]")["value"])[1]

    def change_label(self, **form):
        return self.client.post(f"{self.url}/labels", data=form).status_code

    def named_terms(self):
        return {term: label.name for term, label in self.terms.items() if label.name}

    @rule(number=st.integers(1, len(TEXTS)), name=NAMES)
    def accept(self, number, name):
        text, label = TEXTS[number - 1], self.label(name)
        marks = [[0, 3, self.keys()[name]]] if label else []
        assert Shown.at(self.client, f"{self.url}/sentences/{number}").accept(marks).status == 200
        if text not in self.marks or self.marks[text].name != (label and name):
            self.steps.append(dict(self.marks))
            self.marks[text] = label or Label(None)

    @precondition(lambda self: self.steps)
    @rule()
    def reload_and_undo(self):
        Shown.at(self.client, self.url).undo()
        self.marks = self.steps.pop()

    @rule(name=NAMES)
    def add(self, name):
        assert self.change_label(name=name) == 303
        if not self.label(name):
            self.labels.append(Label(name))

    @rule(old=NAMES, new=st.none() | NAMES, agrees=st.booleans())
    def rename_or_remove(self, old, new, agrees):
        if not self.label(old):
            return
        form = {"key": self.keys()[old], **({"name": new} if new else {"remove": "on"})}
        if new not in (None, old) and self.label(new):
            assert self.change_label(**form) == 409
            if not agrees:
                return
            form["merge"] = "on"
        assert self.change_label(**form) == 303
        for label in [label for label in self.labels if label.name == old]:
            label.name = new

    @rule()
    def open_box(self):
        self.stamp = self.settings_page().select_one("[name=stamp]")["value"]
        self.box_labels = {label.name: label for label in self.labels if label.name}
        self.box_terms = self.named_terms()
        self.is_box_current = True

    @rule(term=TERMS, name=NAMES, dropped=TERMS)
    def save_box(self, term, name, dropped):
        """The box may have been open for long, as in another tab."""
        if name not in self.box_labels:
            return
        typed = {t: n for t, n in self.box_terms.items() if t != dropped} | {term: name}
        form = {"terms": "\n".join(map("\t".join, typed.items())), "stamp": self.stamp}
        before = self.named_terms()
        assert self.client.post(f"{self.url}/terms", data=form).status_code == 303
        saved = {t: self.box_labels[n] for t, n in typed.items() if self.box_labels[n].name}
        is_outdated = "so none was removed" in self.settings_page().text
        assert is_outdated or before.keys() == self.box_terms.keys()
        assert not is_outdated or not self.is_box_current or before != self.box_terms
        self.terms = self.terms | saved if is_outdated else saved
        self.is_box_current = False

    @invariant()
    def shows_what_was_decided(self):
        assert labelled(self.client, self.url) == {
            text: [(text[:3], label.name)] if label.name else []
            for text, label in self.marks.items()
        }
        page = self.settings_page()
        assert {chip.text for chip in page.select(".label-row .chip")} == {
            label.name for label in self.labels if label.name
        }
        lines = page.select_one("#terms").text.replace('"', "").splitlines()
        assert dict(line.split("\t") for line in lines) == self.named_terms()


TestProject = Project.TestCase
TestProject.settings = settings(
    max_examples=10, stateful_step_count=20, derandomize=True, deadline=None
)


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("Job title", ["Job title"]),
        ("Job title, Place", ["Job title", "Place"]),
        ("DRUG DISEASE", ["DRUG", "DISEASE"]),
        ("药物 疾病", ["药物", "疾病"]),
    ],
)
def test_a_label_of_two_words_is_one_label(typed, names):
    assert typed_names(typed) == names


def test_no_two_labels_of_a_project_share_a_colour(client):
    names = [f"TYPE{number}" for number in range(18)] + ["PER", "NAME"]
    page = BeautifulSoup(Shown.at(client, start(client, labels=",".join(names))).page, "lxml")
    hues = [int(button["data-hue"].removeprefix("hue-")) for button in page.select("[data-hue]")]
    assert len(set(hues)) == len(names)
    assert len({hue % 10 for hue in hues[:10]}) == 10  # Shades of one colour come last.
