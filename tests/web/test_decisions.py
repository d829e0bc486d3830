"""Random decisions about an index, with undo and reload, against a plain model of them."""

import io
from collections import Counter

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from tests.web.first_page import Visit

# Everyday words, so that only the dictionary and the decisions make names of them.
COUNTS = {"red apple": 6, "apple": 5, "green pear": 4, "pear": 3, "plum": 2}
PROPOSED = {"apple": "red apple", "pear": "green pear"}
TEXT = "\n\n".join(
    f"we ate the {name}, and it was good." for name, n in COUNTS.items() for _ in range(n)
)
DICTIONARY = "\n".join(f"{name}\tPER" for name in COUNTS)
ANY = st.integers(0, 99)


class Deciding(RuleBasedStateMachine):
    def __init__(self, client):
        super().__init__()
        self.client, self.visit = client, Visit(client)
        self.rejected, self.labels, self.merges, self.apart = set(), {}, {}, set()
        self.unticked = set()

    @initialize(is_file=st.booleans())
    def open_the_text(self, is_file):
        self.is_file = is_file
        file = {"text_file": (io.BytesIO(TEXT.encode()), "fruit.txt")}
        self.visit.send(**file if is_file else {"text": TEXT}, dictionary=DICTIONARY, discover=None)
        self.visit.press("Index")

    def teardown(self):
        if self.is_file:
            self.visit.press("Close")

    def heading(self, name):
        return self.heading(self.merges[name]) if name in self.merges else name

    def entries(self):
        """Each heading with the names under it."""
        names = {}
        for name in COUNTS.keys() - self.rejected:
            names.setdefault(self.heading(name), set()).add(name)
        return dict(sorted(names.items()))

    def offered(self):
        """The rows of the proposed merges, by their two names."""
        rows = self.visit.page.select("#merges li")
        return {tuple(name.text for name in row.select(".entry")): row for row in rows}

    def open_entry(self, heading):
        rows = self.visit.page.select("#entries li > button:first-child")
        self.visit.push(next(row for row in rows if row.select_one(".entry").text == heading))

    @rule(n=ANY)
    def reject(self, n):
        if entries := list(self.entries().items()):
            heading, names = entries[n % len(entries)]
            self.visit.press(f"Reject “{heading}”")
            self.rejected |= names

    @rule(n=ANY)
    def undo_a_rejection(self, n):
        if struck := self.visit.page.select("#decisions s"):
            self.rejected -= set(struck[n % len(struck)].text.split(", "))
            self.visit.push(struck[n % len(struck)].parent)

    @rule(n=ANY, label=st.sampled_from(["PER", "LOC", "ORG"]))
    def relabel(self, n, label):
        if entries := list(self.entries().items()):
            heading, names = entries[n % len(entries)]
            self.open_entry(heading)
            self.visit.push(self.visit.page.select_one(f"#relabel-{label}"))
            self.visit.press("Back to the index")
            self.labels |= dict.fromkeys(names, label)

    @rule(n=ANY)
    def untick(self, n):
        if offered := list(self.offered().items()):
            pair, row = offered[n % len(offered)]
            row.input.attrs.pop("checked", None)
            self.unticked.add(pair)

    @rule(n=ANY)
    def dismiss(self, n):
        if offered := list(self.offered().items()):
            pair, row = offered[n % len(offered)]
            self.visit.push(row.button)
            self.apart.add(frozenset(pair))

    @rule()
    def merge_those_ticked(self):
        if offered := self.offered():
            self.visit.press("Merge those ticked")
            self.apart |= {frozenset(pair) for pair in offered if pair in self.unticked}
            self.merges |= dict(pair for pair in offered if pair not in self.unticked)
            self.unticked.clear()

    @rule(n=ANY, words=st.sampled_from(["Separate", "Use as the heading"]))
    def change_a_merge(self, n, words):
        if merged := sorted(self.merges.keys() - self.rejected):
            name = merged[n % len(merged)]
            self.open_entry(heading := self.merges.pop(name))
            self.visit.press(words)
            self.visit.press("Back to the index")
            if words == "Separate":
                self.apart.add(frozenset([name, heading]))
            else:
                self.merges[heading] = name

    @rule()
    def undo_all(self):
        if button := self.visit.page.select_one("#undo-all"):
            assert button["data-confirm"]
            self.visit.push(button)
            self.rejected, self.labels, self.merges, self.apart = set(), {}, {}, set()

    @rule()
    def look_at_the_text(self):
        self.visit.press("Text")
        self.visit.press("Index")

    @rule()
    def reload(self):
        """A file's decisions are there in a new tab too."""
        if self.is_file:
            document = self.visit.page.select_one("[name=document]")["value"]
            self.visit, self.unticked = Visit(self.client), set()
            self.visit.send(open=document, dictionary=DICTIONARY, discover=None)
            self.visit.press("Index")
        self.visit.send()

    @invariant()
    def the_page_shows_the_model(self):
        expected = Counter()
        for heading, names in self.entries().items():
            label = self.labels.get(heading, "PER")
            expected[heading, label] = sum(COUNTS[name] for name in names)
            # Without the longer name, the dictionary finds the shorter one inside it.
            expected[heading, label] += sum(
                COUNTS[PROPOSED[name]] for name in names if PROPOSED.get(name) in self.rejected
            )
        names, labels, counts = (
            self.visit.texts(f"#entries .{c}") for c in ("entry", "chip", "number")
        )
        rows = zip(names, labels, counts, strict=True)
        assert {(name, label): int(n) for name, label, n in rows if name in COUNTS} == expected
        people = {name for name, label in expected if label == "PER"}
        pairs = {frozenset(pair) for pair in PROPOSED.items() if set(pair) <= people}
        offered = self.offered()
        assert set(map(frozenset, offered)) == pairs - self.apart
        for pair, row in offered.items():
            assert row.input.has_attr("checked") == (pair not in self.unticked)


def test_the_index_follows_any_run_of_decisions(client):
    quick = settings(
        derandomize=True,
        max_examples=6,
        stateful_step_count=14,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Deciding(client), settings=quick)


@pytest.fixture
def visit(client):
    visit = Visit(client)
    visit.send("/?view=index", text=TEXT, dictionary=DICTIONARY, discover=None)
    return visit


def test_undoing_a_rejection_brings_back_the_whole_entry(visit):
    visit.press("Merge those ticked")
    merged = visit.counts
    visit.press("Reject “red apple”")
    visit.press("Undo red apple, apple")
    assert visit.counts == merged and merged["red apple"] == "11"


def test_the_dictionary_file_holds_a_new_label_and_a_dismissed_merge(client, visit):
    visit.press("“apple” and “red apple” are not one person")
    visit.press("plum PER")
    visit.push(visit.page.select_one("#relabel-LOC"))
    again = Visit(client)
    again.send(
        "/?view=index", text=TEXT, dictionary=visit.press("as a dictionary").text, discover=None
    )
    assert again.texts("#merges .entry") == ["pear", "green pear"]
    assert again.texts("#entries .chip")[-1] == "LOC"
