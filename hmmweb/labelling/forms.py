"""These functions read the forms that bring text, labels and terms to a project."""

from collections.abc import Sequence
from pathlib import PurePath

from flask import request

from hmmcore import documents
from hmmcore.errors import InputError
from hmmcore.labelling.marks import main_language
from hmmcore.labelling.terms import matched, read_terms, terms_in
from hmmweb.database.connection import transaction
from hmmweb.database.room import require_room
from hmmweb.http.security import owner, rate_limit, require_uploads
from hmmweb.labelling import projects, sentences
from hmmweb.labelling.labels import Labels, typed_names
from hmmweb.labelling.new_text import NewText, tell_next_page
from hmmweb.labelling.projects import Project
from hmmweb.labelling.sentences import ProjectSentence
from hmmweb.store.reading import read_word_list
from hmmweb.store.user_models import tidy_name

SUFFIXES = ",".join(documents.SUFFIXES)
_NAME_CHARACTERS = 24


def new_project() -> Project:
    require_uploads()
    form, new_text = request.form, _checked_text()
    texts = new_text.sentences
    task = "words" if form.get("task") == "words" else "entities"
    language = main_language(texts)
    if task == "words" and language != "zh":
        raise InputError(
            "Only Chinese text is cut into words here. For this text, choose entities."
        )
    names = typed_names(form.get("labels", "")) if task == "entities" else []
    inherited: Sequence[str] = ()
    if base := form.get(f"{task}_base") or None:
        if (found := projects.describe_model(base, owner())) is None or found.task != task:
            raise InputError("The model to start from is gone, or is for another task.")
        if found.language != language:
            raise InputError("The text is not in the language of the model to start from.")
        inherited = found.labels
    terms = terms_in_form(names, inherited) if task == "entities" else {}
    if task == "entities" and not (names or terms or base):
        raise InputError("Name at least one label, such as DRUG, DISEASE.")
    if "train" in form and not any(sentence.marks for sentence in matched(texts, terms)):
        raise InputError("To train without labelling, give terms that occur in the text.")
    rate_limit("trainings")
    file = next((file.filename for file in request.files.getlist("text") if file.filename), "")
    name = form.get("name", "").strip() or PurePath(file).stem or _opening(texts[0])
    with transaction():
        labels = Labels({}).added(*names)
        project = projects.create(name, labels, task=task, language=language, base=base)
        project.labels.within_limit()
        projects.replace_terms(project, terms)
        sentences.add(project, [ProjectSentence(0, text) for text in texts])
    new_text.tell_guesses()
    return projects.own(project.id)


def add_text(project: Project) -> int:
    require_uploads()
    texts = (new_text := _checked_text()).sentences
    if main_language(texts) != project.language:
        raise InputError("The text is not in the language of this project.")
    rate_limit("trainings")
    with transaction():
        added = sentences.add(project, [ProjectSentence(0, text) for text in texts])
    new_text.tell_guesses()
    return added


def terms_in_form(labels: Sequence[str], inherited: Sequence[str] = ()) -> dict[str, str]:
    files = list(filter(None, request.files.getlist("terms")))
    lists = [(tidy_name(str(file.filename)), read_word_list(file)) for file in files]
    terms = terms_in(((name, listed.text) for name, listed in lists), labels, inherited)
    tell_next_page([notice for _, listed in lists for notice in listed.notices])
    terms |= read_terms(request.form.get("terms", "").splitlines(), labels, inherited)
    require_room(sum(map(len, terms)))
    return terms


def _opening(text: str) -> str:
    return (
        text if len(text) <= _NAME_CHARACTERS else text[:_NAME_CHARACTERS].rsplit(" ", 1)[0] + "…"
    )


def _checked_text() -> NewText:
    texts = (new_text := NewText.in_form()).sentences
    if not texts:
        raise InputError("There is no text: paste some, or choose a file.")
    sentences.require_size(texts)
    require_room(sum(len(text.encode()) for text in texts))
    return new_text
