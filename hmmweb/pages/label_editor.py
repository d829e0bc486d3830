"""This page labels one sentence after another. Each reply is the next sentence, already marked."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from hmmcore.analysis import Span
from hmmcore.errors import InputError
from hmmcore.labelling.marks import Mark, Marked, cleared, occurrences, pieces, with_mark
from hmmweb.database.room import require_room
from hmmweb.http.bodies import parse_json
from hmmweb.http.replies import go_to, status_of, wants_fragment
from hmmweb.labelling import accuracy, projects, queues, sentences
from hmmweb.labelling.advice import Advice, read_advice
from hmmweb.labelling.projects import Project
from hmmweb.labelling.prompts import Prompt, next_sentence, prompt_for
from hmmweb.pages.label import NUMBER

blueprint = Blueprint("label_editor", __name__, url_prefix="/label/<project_id>")
LAST_SHOWN = 3


@blueprint.get("")
def show(project_id: str) -> ResponseReturnValue:
    return _next(projects.own(project_id))


@blueprint.get(f"/sentences/{NUMBER}")
def sentence(project_id: str, number: int) -> ResponseReturnValue:
    project = projects.own(project_id)
    advice = read_advice(project)
    prompt = prompt_for(project, sentences.get(project, number), advice)
    if prompt.is_provisional and "awaited" in request.args:
        queues.wake(project)
        return "", 204
    return _render(project, advice, prompt)


@blueprint.post(f"/sentences/{NUMBER}")
def act(project_id: str, number: int) -> ResponseReturnValue:
    project, form = projects.own(project_id), request.form
    if "skip" in form:
        sentences.skip(project, number)
        return _next(project)
    stored = sentences.get(project, number)
    marks, suggested = (
        sentences.checked_marks(project, stored.text, parse_json(form[field]))
        for field in ("marks", "suggested")
    )
    prompt = Prompt(stored._replace(version=form.get("version", 0, int)), marks, suggested)
    try:
        if "accept" not in form:
            return _edited(project, prompt)
        sentences.require_complete(project, stored.text, marks)
        require_room(len(form["marks"]))
    except InputError as error:
        if wants_fragment():
            raise
        return _render(project, read_advice(project), prompt, error=error), status_of(error)
    if sentences.accept(project, number, prompt.sentence.version, marks, suggested):
        return _next(project)
    prompt = replace(prompt, sentence=sentences.get(project, number))
    return _render(project, read_advice(project), prompt, conflict=True), 409


@blueprint.post("/undo")
def undo(project_id: str) -> ResponseReturnValue:
    """The sentence comes back with the marks that it was given, not yet stored."""
    project, step = projects.own(project_id), request.form.get("step", 0, int)
    if not 0 < step <= project.revision or (undone := sentences.undo(project, step)) is None:
        return _next(project)
    advice = read_advice(project)
    prompt = prompt_for(project, sentences.get(project, undone.number), advice)
    if undone.status == "accepted" and prompt.sentence.status != "accepted":
        prompt = Prompt(prompt.sentence, undone.marks, undone.suggested or [])
        return _render(project, advice, prompt, is_undone=True)
    return _render(project, advice, prompt)


@blueprint.app_template_filter()
def as_spans(marks: list[Mark], text: str, project: Project) -> list[Span]:
    return [Span(a, b, text[a:b], name) for a, b, name in project.labels.named(marks)]


def _edited(project: Project, prompt: Prompt) -> str:
    """Shows the sentence again with a label added or taken back, or a typed phrase marked."""
    # Enter in the field for a new label presses the first button, which is one that marks.
    if "mark" in request.form and not request.form.get("new_label"):
        prompt = replace(prompt, marks=_with_phrase(project, prompt, request.form["mark"] or None))
    elif "drop_label" in request.form:
        project = projects.drop_unused_label(project, request.form["drop_label"])
    elif project.task != "words":
        known = project.labels.names
        project = projects.change_labels(project, lambda old: old.added(request.form["new_label"]))
        added = project.labels.keys[project.labels.spelling(request.form["new_label"])]
        return _render(
            project, read_advice(project), prompt, added=added, is_new=added not in known
        )
    return _render(project, read_advice(project), prompt)


def _with_phrase(project: Project, prompt: Prompt, key: str | None) -> list[Mark]:
    marked = Marked(prompt.sentence.text, prompt.marks)
    phrase = request.form.get("phrase", "").strip()
    places = pieces(marked, project.task, project.language)
    if not phrase or not (found := list(occurrences(phrase, marked.text, places))):
        raise InputError("Type a phrase as it stands in the sentence.")
    for start, end in found:
        if key or project.task == "words":
            marked = with_mark(marked, (start, end, key), project.task)
        else:
            marked = marked._replace(marks=cleared(marked, start, end, project.task))
    return sentences.checked_marks(project, marked.text, list(marked.marks))


def _next(project: Project) -> ResponseReturnValue:
    advice = read_advice(project)
    following = next_sentence(project, advice)
    if following and not wants_fragment():
        return go_to(".sentence", project_id=project.id, number=following.number)
    return _render(project, advice, following and prompt_for(project, following, advice))


def _render(project: Project, advice: Advice, prompt: Prompt | None, **notes: Any) -> str:
    queues.wake(project)
    recent = sentences.accepted(project, accuracy.LATEST)
    places = []
    if prompt:
        prompt = replace(prompt, marks=project.labels.current(prompt.marks))
        places = pieces(Marked(prompt.sentence.text, prompt.marks), project.task, project.language)
    return render_template(
        "label/editor.html" if wants_fragment() else "label/labelling.html",
        project=project,
        prompt=prompt,
        places=places,
        advice=advice,
        tally=sentences.tally(project),
        step=sentences.last_step(project),
        recent=recent[: -LAST_SHOWN - 1 : -1],
        latest_f1=accuracy.f1_of(recent, project.labels) if len(recent) >= 5 else None,
        **notes,
    )
