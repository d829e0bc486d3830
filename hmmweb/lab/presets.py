"""The lab offers these models to start from."""

from typing import NamedTuple

from hmmcore.errors import Message
from hmmweb.lab.form import LabForm


class Preset(NamedTuple):
    title: Message
    story: Message
    form: LabForm


def _cells(rows: str) -> list[list[str]]:
    return [row.split() for row in rows.split(";")]


PRESETS = {
    "weather": Preset(
        Message("Weather"),
        Message("A friend tells you what she did each day. What was the weather like?"),
        LabForm(
            states=["Rainy", "Sunny"],
            symbols=["Walk", "Shop", "Clean"],
            start=["0.6", "0.4"],
            transition=_cells("0.7 0.3; 0.4 0.6"),
            emission=_cells("0.1 0.4 0.5; 0.6 0.3 0.1"),
            observations="Walk Clean Shop Clean Walk",
        ),
    ),
    "casino": Preset(
        Message("Dishonest casino"),
        Message("The house sometimes swaps its die for one that favours six. When did it cheat?"),
        LabForm(
            states=["Fair", "Loaded"],
            symbols=["1", "2", "3", "4", "5", "6"],
            start=["0.5", "0.5"],
            transition=_cells("0.95 0.05; 0.1 0.9"),
            emission=_cells("1/6 1/6 1/6 1/6 1/6 1/6; 0.1 0.1 0.1 0.1 0.1 0.5"),
            observations="3 1 5 2 4 1 2 6 3 6 6 6 1 6 6 6 2 4 6 3 1 5 2 4",
            sequences="4",
            length="300",
        ),
    ),
    "grammar": Preset(
        Message("Parts of speech"),
        Message("Is “flies” a noun or a verb? The zeros in this model rule some sentences out."),
        LabForm(
            states=["Noun", "Verb", "Prep", "Det"],
            symbols=["time", "flies", "like", "an", "arrow"],
            start=["0.6", "0.1", "0", "0.3"],
            transition=_cells("0.3 0.5 0.2 0; 0.3 0 0.3 0.4; 0.3 0 0 0.7; 1 0 0 0"),
            emission=_cells("0.4 0.3 0 0 0.3; 0.1 0.4 0.5 0 0; 0 0 1 0 0; 0 0 0 1 0"),
            observations="time flies like an arrow",
            sequences="20",
            length="6",
        ),
    ),
}
