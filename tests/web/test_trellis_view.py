import numpy as np
import pytest

from hmmcore.hmm import HMM
from hmmweb.display.trellis.cursor import TABLES, Cursor
from hmmweb.display.trellis.tables import Tables
from hmmweb.display.trellis.view import TrellisView


def tables_of(states, length, seed=0):
    model = HMM.random(states, 5, seed)
    observed = model.sample(length, seed).observations
    names = [f"S{n}" for n in range(states)]
    return Tables.of(list(map(str, observed)), names, model.lattice(observed))


@pytest.mark.parametrize("table", ["viterbi", "forward", "backward"])
def test_the_arithmetic_shown_for_a_cell_gives_its_score(table):
    tables = tables_of(states=9, length=4)
    combine = np.maximum if table == "viterbi" else np.logaddexp
    for position, state in np.ndindex(tables.lattice.shape):
        shown = tables.arithmetic(table, position, state)
        if shown.routes:
            routes = [sum(route.factors) for route in shown.routes]
            assert combine.reduce([*routes, shown.unlisted_score]) == pytest.approx(shown.combined)
        score = shown.combined + (0 if table == "backward" else shown.emission)
        assert score == pytest.approx(tables.scores[table][position, state])


def test_each_piece_of_a_broken_sequence_starts_afresh():
    model, names = HMM.random(3, 5, seed=0), ["a", "b", "c"]
    whole = model.lattice([0, 1, 2, 3, 4])._replace(bounds=np.array([0, 2, 5]))
    tables, alone = (
        Tables.of("01234", names, whole),
        Tables.of("234", names, model.lattice([2, 3, 4])),
    )
    for table in TABLES:
        assert tables.scores[table][2:] == pytest.approx(alone.scores[table])
    assert tables.log_likelihood(2) == pytest.approx(alone.log_likelihood())
    assert (
        tables.arithmetic("viterbi", 2, 0).routes
        == tables.arithmetic("backward", 1, 0).routes
        == []
    )
    assert {line.column for line in TrellisView(tables, Cursor()).lines} == {1, 3, 4}


def test_the_back_pointers_lead_along_the_best_path():
    tables = tables_of(states=5, length=30)
    pointed = [tables.back_pointers(t)[tables.path[t]] for t in range(1, 30)]
    assert pointed == tables.path[:-1]


def test_viterbi_fills_forwards_and_then_traces_back():
    tables = tables_of(states=2, length=3)
    views = [TrellisView(tables, Cursor(step=step)) for step in range(7)]
    assert [len(view.filled) for view in views] == [1, 2, 3, 3, 3, 3, 3]
    assert [list(view.traced) for view in views[2:6]] == [[], [2], [1, 2], [0, 1, 2]]
    assert views[6].phase == "finished"


def test_backward_fills_from_the_end():
    view = TrellisView(tables_of(states=2, length=3), Cursor("backward", step=1))
    assert [cell.score is None for cell in view.cells[0]] == [True, False, False]


def test_disagreements_are_where_the_likeliest_state_is_off_the_path():
    tables = tables_of(states=4, length=60)
    differs = tables.scores["posterior"].argmax(axis=1) != tables.path
    assert list(tables.disagreements()) == np.flatnonzero(differs).tolist() != []


@pytest.mark.parametrize("table", TABLES)
def test_every_step_of_a_large_trellis_shows_its_cell_and_few_rows(table):
    tables = tables_of(states=60, length=48)
    for step in range(97):
        view = TrellisView(tables, Cursor(table, step))
        assert view.position in view.columns and view.state in view.rows
        assert len(view.rows) < 45
        assert all(0 < line.column < len(view.columns) for line in view.lines)
    assert len(TrellisView(tables, Cursor(table, all_states=True)).rows) == 60


@pytest.mark.parametrize("text", ["viterbi.99.99.99.1.1", "forward.-1.x.².0.0", "posterior", None])
def test_a_cursor_from_anywhere_lands_on_a_cell(text):
    view = TrellisView(tables_of(states=2, length=3), Cursor.parse(text, Cursor()))
    assert view.position in range(3) and view.state in range(2)
    assert Cursor.parse(str(view.cursor), Cursor("backward")) == view.cursor
