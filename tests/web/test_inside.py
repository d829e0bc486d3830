import csv
import io
import re

import numpy as np
import pytest

import hmmcore
from hmmcore.explanation.inspection import lattice_of


def table(client, name, model="zh-words-textbook"):
    data = client.get(f"/models/{model}/inside/{name}.csv").data
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


def test_the_tables_download_as_distributions(client):
    assert sum(float(row[1]) for row in table(client, "start")[1:]) == pytest.approx(1)
    header, *rows = table(client, "transitions")
    assert header == ["from", "B", "M", "E", "S"]
    assert [sum(map(float, row[1:])) for row in rows] == pytest.approx([1] * 4)
    assert float(rows[0][4]) == 0


def test_a_look_up_quotes_the_counts_of_the_emission_table(client):
    (count,) = (row[2] for row in table(client, "emissions") if row[:2] == ["B", "北"])
    page = client.post("/models/zh-words-textbook/inside", data={"text": "北京"}).text
    assert f">{int(count):,}<" in page
    assert f"seen {hmmcore.load('zh-words').word_counts()['北京']:,} times as a word" in page


@pytest.mark.parametrize("symbol", ["们", "𩸽"])
def test_every_emission_in_the_trellis_can_be_checked_by_hand(client, symbol):
    _, states, lattice = lattice_of(hmmcore.load("zh-words-textbook"), f"我{symbol}好")
    page = client.post("/models/zh-words-textbook/inside", data={"text": symbol}).text
    rows = re.findall(r'"row">(\w)</th>\s*<td class="number.*?"fraction">([\d,/]+)', page, re.S)
    shown = {state: np.divide(*map(int, part.replace(",", "").split("/"))) for state, part in rows}
    in_trellis = dict(zip(states, np.exp(lattice.emissions[lattice.symbols[1]]), strict=True))
    assert shown == pytest.approx(in_trellis, rel=1e-5)
    rows = table(client, "emissions")
    listed = {row[0]: row for name in ("(unseen)", symbol) for row in rows if row[1] == name}
    by_hand = {state: (int(row[2]) + 1) / int(row[4]) for state, row in listed.items()}
    assert by_hand == pytest.approx(in_trellis, rel=1e-5)


def test_transitions_are_shown_as_fractions(client):
    page = client.get("/models/zh-words-textbook/inside").text
    fractions = [
        int(a) / int(b) for a, b in re.findall(r"<small>(\d+)/<wbr>(\d+)</small></td>", page)
    ]
    expected = [float(cell) for row in table(client, "transitions")[1:] for cell in row[1:]]
    assert fractions[4:] == pytest.approx(expected)


def test_a_look_up_of_what_was_never_seen_says_so(client):
    assert (
        "Never seen in training" in client.post("/models/zh-words/inside", data={"text": "𩸽"}).text
    )
    assert client.post("/models/zh-words/inside", data={"text": "字" * 51}).status_code == 413


def test_symbols_are_not_formulas_in_a_spreadsheet(client):
    symbols = {row[1] for row in table(client, "emissions", "zh-resume")}
    assert "'-" in symbols and "-" not in symbols


def test_the_page_is_shared_with_its_look_up(client, make_app):
    url = client.post("/models/zh-resume/inside/share", data={"text": "王"}).location
    page = make_app().test_client().get(url).text
    assert "B-NAME" in page and "Times seen" in page


@pytest.mark.parametrize("model", ["auto", "missing"])
def test_what_is_not_one_model_has_no_inside(client, model):
    assert client.get(f"/models/{model}/inside").status_code in (400, 404)
