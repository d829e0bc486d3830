"""These functions decode, count and learn for a form. Each fails alone, and leaves the others."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from hmmcore.errors import InputError
from hmmcore.hmm import HMM, Counts, Learning, Path
from hmmweb.display.trellis.tables import Tables
from hmmweb.lab.form import LARGEST_SEED, LabForm, whole_number
from hmmweb.settings import current_settings

PATHS = 5
Result = TypeVar("Result")


class Decoding(NamedTuple):
    tables: Tables
    paths: list[Path]


def attempt(work: Callable[[LabForm], Result], form: LabForm) -> Result | InputError:
    try:
        return work(form)
    except InputError as error:
        return error


def decode(form: LabForm) -> Decoding | None:
    model, observed = form.model(), form.observed()
    if not observed:
        return None
    tokens = [form.symbols[symbol] for symbol in observed]
    tables = Tables.of(tokens, form.states, model.lattice(observed))
    return Decoding(tables, model.n_best(observed, PATHS))


def count(form: LabForm) -> Counts | None:
    sequences = form.labelled_sequences()
    return Counts.of(sequences, len(form.states), len(form.symbols)) if sequences else None


def learn(form: LabForm) -> Learning | None:
    iterations = whole_number(form.iterations, 1, current_settings().max_lab_iterations)
    if form.begin_with == "random":
        seed = whole_number(form.seed, 0, LARGEST_SEED)
        start = HMM.random(len(form.states), len(form.symbols), seed)
    else:
        start = form.model()
    sequences = form.unlabelled_sequences()
    return start.baum_welch(sequences, iterations) if sequences else None
