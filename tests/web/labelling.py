"""A person at the labelling pages, and a text for them to label."""

import html
import itertools
import json
import random
import re

import pytest

from hmmweb.labelling import learner, queues

HTMX = {"HX-Request": "true"}
DRUGS = ["aspirin", "ibuprofen", "metformin", "warfarin", "insulin", "heparin", "codeine"]
DISEASES = ["asthma", "diabetes", "migraine", "arthritis", "angina", "gout", "eczema"]
FRAMES = [
    "She takes {drug} for her {disease}.",
    "He was given {drug} because of {disease}.",
    "A history of {disease} rules out {drug} today.",
]
TERMS = dict.fromkeys(DRUGS, "DRUG") | dict.fromkeys(DISEASES, "DISEASE")


def notes(count):
    every = [
        frame.format(drug=drug, disease=disease)
        for frame, drug, disease in itertools.product(FRAMES, DRUGS, DISEASES)
    ]
    return random.Random(0).sample(every, count)


def right_marks(text):
    words = re.finditer(r"\w+", text)
    return [[word.start(), word.end(), TERMS[word[0]]] for word in words if word[0] in TERMS]


@pytest.fixture(autouse=True)
def no_learner(monkeypatch):
    """The test itself says when the model learns, with `learn`."""
    monkeypatch.setattr(queues, "launch", lambda *arguments: None)


def learn(app):
    with app.app_context():
        while learner.take_turn("quick") or learner.take_turn("slow"):
            pass


def start(client, text=None, **form):
    """The project's address."""
    form = {
        "text": "\n\n".join(notes(30)) if text is None else text,
        "labels": "DRUG, DISEASE",
        **form,
    }
    reply = client.post("/label", data=form)
    assert reply.status_code == 303, reply.text
    return reply.location


class Shown:
    """The sentence in a reply, and its buttons."""

    def __init__(self, client, reply):
        self.client, self.status, self.page = client, reply.status_code, reply.text
        self.fields = {
            name: html.unescape(value)
            for name, _, value in re.findall(r"""name="(\w+)" value=(['"])(.*?)\2""", self.page)
        }
        self.text = None
        if form := re.search(r"""action="(\S+)".*\s+data-editor='(.*?)'""", self.page):
            self.url, self.text = form[1], json.loads(form[2])["text"]
            self.marks = json.loads(self.fields["marks"])

    @classmethod
    def at(cls, client, url):
        return cls(client, client.get(url, headers=HTMX))

    def press(self, marks=None, **button):
        form = {name: self.fields[name] for name in ("suggested", "version")}
        form |= {"marks": json.dumps(self.marks if marks is None else marks), **button}
        return Shown(self.client, self.client.post(self.url, data=form, headers=HTMX))

    def accept(self, marks=None):
        return self.press(right_marks(self.text) if marks is None else marks, accept="on")

    def undo(self):
        url = re.search(r'id="undoing" method="post" action="(\S+)"', self.page)[1]
        reply = self.client.post(url, data={"step": self.fields["step"]}, headers=HTMX)
        return Shown(self.client, reply)


def labelled(client, project):
    """Each labelled sentence's spans, as (text, label)."""
    reply = client.get(f"{project}/corpus.jsonl")
    records = map(json.loads, [] if "would be empty" in reply.text else reply.text.splitlines())
    return {r["text"]: [(r["text"][a:b], label) for a, b, label in r["label"]] for r in records}


def projects_of(client):
    return re.findall(r'<a href="(/label/[\w-]{16,})', client.get("/label").text)
