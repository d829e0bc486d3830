"""Random edits to the lab's names. The sequences must keep to the same positions."""

from dataclasses import asdict

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from werkzeug.datastructures import MultiDict

from hmmweb.lab.form import LabForm
from hmmweb.lab.presets import PRESETS

KINDS = st.sampled_from(["states", "symbols"])
NAMES = st.sampled_from(["Rainy", "Sunny", "sunny", "Sun", "Walk", "Shop", "S3", "a b", "晴"])
EDITS = st.tuples(
    st.sampled_from(["type", "type", "paste", "add", "remove"]), KINDS, st.integers(0, 3), NAMES
)


def reloaded(form, **changes):
    fields = asdict(form) | changes
    return LabForm.read(MultiDict({name: np.ravel(v).tolist() for name, v in fields.items()}))


def with_name(form, kind, index, name):
    names = list(getattr(form, kind))
    names[index % len(names)] = name
    return reloaded(form, **{kind: names})


def test_sequences_follow_positions_through_any_edits(app):
    @settings(max_examples=60, derandomize=True, deadline=None)
    @given(st.lists(EDITS, max_size=6))
    def edit(edits):
        form = reloaded(
            PRESETS["weather"].form, labelled="Shop/Rainy walk/sunny", observations="Clean Walk"
        )
        for action, kind, index, name in edits:
            size, used = len(getattr(form, kind)), {"states": 2, "symbols": 3}[kind]
            if action == "add":
                form = form.with_new_state() if kind == "states" else form.with_new_symbol()
            elif action == "remove" and size > used:
                form = (form.without_state if kind == "states" else form.without_symbol)(size - 1)
            elif action != "remove":
                for end in range(len(name) + 1) if action == "type" else [len(name)]:
                    form = with_name(form, kind, index, name[:end])
        for kind in "states", "symbols":
            for index in range(len(getattr(form, kind))):
                form = with_name(form, kind, index, f"final{index}")
        assert form.labelled_sequences() == [([0, 1], [1, 0])]
        assert form.observed() == [2, 0]

    with app.app_context():
        edit()
