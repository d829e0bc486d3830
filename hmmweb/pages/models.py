"""These pages list the models, show each one, and let its owner change it."""

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from hmmcore.model.editions import FOLDERS
from hmmweb.display import charts
from hmmweb.http.replies import go_to
from hmmweb.http.security import owner
from hmmweb.jobs import queue, submissions
from hmmweb.jobs.forms import imported_model, start_training
from hmmweb.jobs.submissions import linked_model, own_model, own_models
from hmmweb.store import user_models
from hmmweb.store.catalog import (
    built_in_models,
    find_model,
    has_research_terms,
    is_open_to_client,
    require_open,
)

blueprint = Blueprint("models", __name__, url_prefix="/models")


@blueprint.get("")
def index() -> str:
    return render_template("models/index.html", models=own_models(), built_in=built_in_models())


def card(name: str) -> str:
    return render_template("models/card.html", name=name, model=find_model(name))


for built_in in built_in_models():  # A fixed address outranks /<model_id>, in any order of routes.
    blueprint.add_url_rule(f"/{built_in.id}", view_func=card, defaults={"name": built_in.id})


@blueprint.get("/notice")
def notice() -> ResponseReturnValue:
    return send_file(FOLDERS["open"] / "NOTICE.md", "text/plain")


@blueprint.app_template_filter()
def card_text(text: str) -> str:
    """Unlike a template's `_`, this takes the text as text: no markup, and % is a per cent sign."""
    return text and gettext(text)


@blueprint.get("/<model_id>")
def show(model_id: str) -> ResponseReturnValue:
    model = linked_model(model_id)
    is_owner = model.owner == owner()
    if model.status in ("arriving", "draft"):
        return redirect(url_for("train.check", model_id=model_id))
    return render_template(
        "models/show.html",
        model=model,
        is_owner=is_owner,
        has_research_terms=model.status == "ready" and has_research_terms(model.id),
        is_open=is_open_to_client(model),
        report=model.read("report") if model.status == "ready" else None,
        sample=model.read("sample") if model.status == "ready" and is_owner else None,
        curve=model.read("curve"),
        charts=charts,
    )


@blueprint.get("/<model_id>/progress")
def progress(model_id: str) -> ResponseReturnValue:
    """Renders a fragment that polls for itself, and reloads its page when the job has ended."""
    model = linked_model(model_id)
    if model.work is None:
        return "", {"HX-Refresh": "true"}
    return render_template("models/progress.html", model=model)


@blueprint.post("/<model_id>/<any(cancel, retry, rename, curve, open, close):action>")
def act(model_id: str, action: str) -> ResponseReturnValue:
    model = own_model(model_id)
    match action:
        case "cancel":
            queue.cancel(model)
        case "retry":
            model = start_training(model)
        case "rename":
            user_models.rename(model, request.form.get("name", ""))
        case "curve":
            submissions.request_curve(model)
        case "open" | "close":
            user_models.update(model.id, is_open=action == "open")
    anchor = {"curve": "curve", "open": "openness", "close": "openness"}.get(action)
    return go_to(".show", model_id=model.id, _anchor=anchor)


@blueprint.post("/<model_id>/delete")
def delete(model_id: str) -> ResponseReturnValue:
    user_models.delete(own_model(model_id))
    return go_to(".index")


@blueprint.get("/<model_id>/model.npz")
def download(model_id: str) -> ResponseReturnValue:
    model = linked_model(model_id)
    if model.status != "ready":
        abort(404)
    require_open(model.id)
    return send_file(model.path, as_attachment=True, download_name=f"{model.name}.npz")


@blueprint.post("/import")
def import_model() -> ResponseReturnValue:
    return go_to(".show", model_id=imported_model().id)
