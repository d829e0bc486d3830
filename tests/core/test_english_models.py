"""The English models: what the word classes give, and names as documents write them."""

import io
import json
import re
import zipfile

import numpy as np
import pytest

import hmmcore
from hmmcore.corpus import Corpus, Sentence
from hmmcore.model.loading import model_from_bytes
from models.lists import english_entries, recent_names

READINGS = {
    "Known GDM and OSA, r/o UTI. EKG unremarkable.": "",
    "Proficient in Caching, Routing and Provisioning.": "",
    "The Franchisor shall insure the Equipment.": "",
    "Nvidia and Verisign slid.": "Nvidia ORG, Verisign ORG",
    "TJ Hockenson scored.": "TJ Hockenson PER",
    "NGUYEN, LINDA T": "NGUYEN, LINDA T PER",
    "We hired Brenda, Keith and Noreen.": "Brenda PER, Keith PER, Noreen PER",
    "Linda Nguyen\tKeith Brandt": "Linda Nguyen PER, Keith Brandt PER",
    "MARCUS: I gave it to latisha already.": "MARCUS PER, latisha PER",
    "REMINDER: I will mark the bill as paid.": "",
}


@pytest.mark.parametrize("text", READINGS)
def test_notes_contracts_forms_and_chat(text):
    spans = hmmcore.load("en-news").spans(text)
    assert ", ".join(f"{span.text} {span.label}" for span in spans) == READINGS[text]


def test_the_names_here_are_on_none_of_the_projects_lists():
    lists = recent_names("english") | english_entries("products") | english_entries("terms")
    typed = {word.lower() for entries in lists.values() for e in entries for word in e.split()}
    assert len(typed) > 1000
    assert typed.isdisjoint(re.findall(r"\w{4,}", " ".join(READINGS.values()).lower()))


def small_model(label, named, unnamed):
    """Every sentence has the same words around the one that differs."""
    sentences = [Sentence(["we", "like", word, "a", "lot"], [(2, 3, label)]) for word in named]
    sentences += [Sentence(["we", "like", word, "a", "lot"], []) for word in unnamed]
    return hmmcore.train(Corpus.from_sentences("entities", sentences))


@pytest.fixture(scope="module")
def fruit():
    named = ["apples", "pears", "plums", "grapes", "cherries", "mangoes", "lemons", "berries"]
    return small_model("FRUIT", named, ["songs", "films", "trains", "poems", "shoes", "maps"])


def test_a_small_model_finds_words_like_those_of_its_corpus(fruit):
    def chance(word):
        analysis = fruit.analyze(f"we like {word} a lot")
        return analysis.posteriors[2, list(analysis.states).index("FRUIT")]

    assert min(map(chance, ["peaches", "oranges", "melons"])) > max(
        map(chance, ["novels", "boots"])
    )
    assert "close in meaning" in str(hmmcore.explain(fruit, "we like peaches", 8, 15).to_dict())


def test_a_model_of_the_last_release_keeps_its_streams_and_passes_its_counts_on(fruit):
    with zipfile.ZipFile(io.BytesIO(fruit.to_bytes())) as archive:
        arrays = {name[:-4]: np.load(io.BytesIO(archive.read(name))) for name in archive.namelist()}
    header = json.loads(arrays["header"].tobytes())
    header = {key: header[key] for key in list(header)[: list(header).index("whole_names") + 1]}
    arrays["header"] = np.frombuffer(json.dumps(header | {"version": 2}).encode(), np.uint8)
    np.savez(file := io.BytesIO(), **arrays)
    earlier = model_from_bytes(file.getvalue())

    assert "close in meaning" not in str(hmmcore.explain(earlier, "we like figs", 8, 12).to_dict())
    assert model_from_bytes(earlier.to_bytes()).description == earlier.description
    more = Corpus.from_sentences("entities", [Sentence(["ripe", "figs"], [(1, 2, "FRUIT")])])
    further = hmmcore.train(more, base=earlier)
    assert "close in meaning" in str(hmmcore.explain(further, "we like figs", 8, 12).to_dict())
