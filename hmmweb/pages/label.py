"""These pages start a labelling project, and show its sentences, progress, settings and files."""

from flask import Blueprint, abort, flash, render_template, request
from flask.typing import ResponseReturnValue
from flask_babel import ngettext

from hmmcore.errors import InputError
from hmmweb.database.room import require_room
from hmmweb.http.replies import attachment, go_to, status_of, wants_fragment
from hmmweb.http.security import rate_limit, require_uploads
from hmmweb.labelling import accuracy, files, forms, lessons, projects, queues, sentences, term_box
from hmmweb.labelling.advice import read_advice
from hmmweb.labelling.labels import typed_names
from hmmweb.labelling.new_text import NewText
from hmmweb.labelling.projects import Project
from hmmweb.store import user_models
from hmmweb.store.catalog import working_models
from hmmweb.workspace.reading_form import ALL_GUESSED

blueprint = Blueprint("label", __name__, url_prefix="/label")
NUMBER = "<int(max=9223372036854775807):number>"
SENTENCES_A_PAGE = 50
blueprint.add_app_template_global(ALL_GUESSED.as_requested, "requested_reading")


@blueprint.get("")
def index(error: InputError | None = None) -> str:
    return render_template(
        "label/index.html",
        projects=[(project, sentences.tally(project)) for project in projects.owned()],
        bases=working_models(request.values.get("base")),
        suffixes=forms.SUFFIXES,
        error=error,
    )


@blueprint.post("")
def start() -> ResponseReturnValue:
    try:
        project = forms.new_project()
    except InputError as error:
        if wants_fragment():
            raise
        return index(error), status_of(error)
    if "train" in request.form:
        try:
            return go_to("models.show", model_id=lessons.finish(project).id)
        except Exception:
            projects.delete(project)  # The form is still there, and would make a second one.
            raise
    queues.wake(project)
    return go_to("label_editor.show", project_id=project.id)


@blueprint.post("/preview")
def preview() -> str:
    """Shows how the form's text would be read, before anything is stored."""
    require_uploads()
    try:
        return render_template("label/preview.html", new_text=NewText.in_form())
    except InputError as error:
        return render_template("label/preview.html", refusal=error)


@blueprint.post("/import")
def import_project() -> ResponseReturnValue:
    require_uploads()
    if not (file := request.files.get("project")):
        raise InputError("Choose a project file: a .json that Trellis wrote.")
    rate_limit("trainings")
    require_room(len(content := file.read()))
    return go_to("label_editor.show", project_id=files.import_project(content).id)


@blueprint.get("/<project_id>/sentences")
def listing(project_id: str) -> str:
    project = projects.own(project_id)
    tally, search = sentences.tally(project), request.args.get("search", "").strip()
    status = request.args.get("status") or ("accepted" if tally["accepted"] else "open")
    page = min(max(request.args.get("page", 1, int), 1), 2**31)
    found = sentences.select(
        project,
        "? IN (status, 'all') AND instr(lower(text), lower(?)) "
        "ORDER BY CASE WHEN ? = 'accepted' THEN -turn ELSE 0 END, number LIMIT ? OFFSET ?",
        *(status, search, status, SENTENCES_A_PAGE + 1, (page - 1) * SENTENCES_A_PAGE),
    )
    return render_template(
        "label/sentences.html",
        project=project,
        tally=tally,
        found=found[:SENTENCES_A_PAGE],
        has_more=len(found) > SENTENCES_A_PAGE,
        filters={"status": status, "search": search},
        page=page,
    )


@blueprint.post(f"/<project_id>/sentences/{NUMBER}/delete")
def delete_sentence(project_id: str, number: int) -> ResponseReturnValue:
    sentences.delete(projects.own(project_id), number)
    shown = {key: request.args.get(key) for key in ("status", "search", "page")}
    return go_to(".listing", project_id=project_id, **shown)


@blueprint.get("/<project_id>/progress")
def progress(project_id: str) -> str:
    project = projects.own(project_id)
    queues.wake(project)
    advice, accepted = read_advice(project), sentences.accepted(project)
    by_number = {sentence.number: sentence for sentence in accepted}
    named = project.labels.named
    points = accuracy.batches(accepted, project.labels)
    return render_template(
        "label/progress.html",
        project=project,
        tally=sentences.tally(project),
        points=points,
        chart=accuracy.chart(points) if points else None,
        gain=accuracy.gain(points),
        advice=advice,
        disagreements=[
            (by_number[number], marks)
            for number, marks in advice.disagreements.items()
            if number in by_number and named(marks) != named(by_number[number].marks)
        ],
        model=user_models.get(project.model or ""),
        has_terms=bool(projects.count_terms(project)),
    )


@blueprint.post("/<project_id>/train")
def train(project_id: str) -> ResponseReturnValue:
    return go_to("models.show", model_id=lessons.finish(projects.own(project_id)).id)


@blueprint.get("/<project_id>/settings")
def settings(project_id: str, merging: dict[str, str | None] | None = None) -> str:
    project = projects.own(project_id)
    return render_template(
        "label/settings.html",
        project=project,
        tally=sentences.tally(project),
        merging=merging,
        box=term_box.draw(project),
        suffixes=forms.SUFFIXES,
    )


@blueprint.post("/<project_id>/<any(name, labels, text, terms):setting>")
def change(project_id: str, setting: str) -> ResponseReturnValue:
    project, form = projects.own(project_id), request.form
    match setting:
        case "name":
            projects.update(
                project, name=user_models.tidy_name(form["name"].strip() or project.name)
            )
        case "labels" if project.task == "words" or ("remove" in form and project.task == "tags"):
            abort(400)
        case "labels" if "key" in form:
            name = None if "remove" in form else form["name"]
            other = name and project.labels.merged_by(form["key"], name)
            if other and "merge" not in form:
                return _ask_to_merge(project, form["key"], other)
            projects.change_labels(project, lambda labels: labels.renamed(form["key"], name))
        case "labels":
            projects.change_labels(project, lambda labels: labels.added(*typed_names(form["name"])))
        case "text":
            count = forms.add_text(project)
            flash(
                ngettext(
                    "%(num)s new sentence was added.", "%(num)s new sentences were added.", count
                )
            )
        case "terms" if project.task == "entities":
            require_uploads()
            term_box.save(project)
    queues.wake(project)
    return go_to(".settings", project_id=project_id)


@blueprint.post("/<project_id>/delete")
def delete(project_id: str) -> ResponseReturnValue:
    projects.delete(projects.own(project_id))
    return go_to(".index")


@blueprint.get(f"/<project_id>/<any({', '.join(map(repr, files.DOWNLOADS))}):file>")
def download(project_id: str, file: str) -> ResponseReturnValue:
    project = projects.own(project_id)
    return attachment(files.DOWNLOADS[file](project).encode(), f"{project.name}.{file}")


def _ask_to_merge(project: Project, key: str, other: str) -> ResponseReturnValue:
    merging = {"key": key, "label": project.labels.names[key], "other": other}
    if wants_fragment():
        return render_template("label/merge.html", project=project, merging=merging), 409
    return settings(project.id, merging), 409
