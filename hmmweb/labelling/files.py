"""A project's downloads are listed here. One is the whole project, which can be imported."""

import json
from collections.abc import Callable
from typing import Any, get_args

from hmmcore.errors import InputError
from hmmcore.model.editions import FOLDERS
from hmmcore.tasks import TASKS, Language
from hmmweb.database.connection import transaction
from hmmweb.http.bodies import parse_json
from hmmweb.http.security import owner
from hmmweb.labelling import corpora, projects, sentences
from hmmweb.labelling.labels import Labels
from hmmweb.labelling.projects import Project
from hmmweb.labelling.sentences import ProjectSentence, Status

FORMAT, VERSION = "trellis-project", 1


def project_file(project: Project) -> str:
    whole = {
        "format": FORMAT,
        "version": VERSION,
        **{key: getattr(project, key) for key in ("name", "task", "language", "base", "edition")},
        "labels": project.labels.names,
        "terms": projects.terms_of(project),
        "sentences": [
            {key: getattr(s, key) for key in ("text", "status", "marks", "suggested", "turn")}
            for s in sentences.select(project, "1 ORDER BY number")
        ],
    }
    return json.dumps(whole, ensure_ascii=False) + "\n"


DOWNLOADS: dict[str, Callable[[Project], str]] = {
    "project.json": project_file,
    "corpus.jsonl": corpora.doccano_corpus,
    "corpus.txt": corpora.text_corpus,
    "model-labelled.txt": corpora.model_labelled_corpus,
}


def import_project(content: bytes) -> Project:
    """Stores a file as a new project. If anything in the file is wrong, nothing is stored."""
    damaged = InputError("This is not a project that Trellis wrote, or the file is damaged.")
    try:
        whole = parse_json(content)
        _require(whole["format"] == FORMAT)
    except (LookupError, TypeError, ValueError):
        raise damaged from None
    try:
        if whole["version"] > VERSION:
            raise InputError("This project was made by a newer Trellis. Upgrade Trellis to use it.")
        with transaction():
            return _store(whole)
    except InputError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError):
        raise damaged from None


def _store(whole: dict[str, Any]) -> Project:
    task, language, base, terms = map(whole.__getitem__, ("task", "language", "base", "terms"))
    labels = Labels(whole["labels"]).within_limit()
    _require(task in TASKS and language in get_args(Language))
    _require(all(name is None or name.strip() for name in labels.names.values()))
    _require(task != "words" or (language == "zh" and not labels.names))
    _require(task == "entities" or not terms)
    _require(all(term.strip() and not set(term) & set("\t\r\n") for term in terms))
    if base is not None and (found := projects.describe_model(base, owner())):
        _require((found.task, found.language) == (task, language))
    _require((edition := whole.get("edition", "research")) in FOLDERS)
    project = projects.create(
        whole["name"], labels, task=task, language=language, base=base, edition=edition
    )
    projects.replace_terms(project, labels.named_terms(terms))
    read = [_sentence(project, **fields) for fields in whole["sentences"]]
    sentences.add(project, read)
    projects.update(project, revision=max((s.turn for s in read), default=0) + 1)
    return project


def _sentence(
    project: Project, text: str, status: Status, marks: Any, suggested: Any, turn: int
) -> ProjectSentence:
    _require(text.strip() and "\n" not in text and status in get_args(Status))
    _require(type(turn) is int and 0 <= turn < 2**53 and bool(turn) == (status == "accepted"))
    marks = sentences.checked_marks(project, text, marks)
    if status == "accepted":
        sentences.require_complete(project, text, marks)
    if suggested is not None:
        suggested = sentences.checked_marks(project, text, suggested)
    return ProjectSentence(0, text, status, marks, suggested, turn, turn)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("inconsistent project")
