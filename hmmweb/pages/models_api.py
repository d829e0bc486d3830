"""These routes give users' models as JSON. With no cookie, `Authorization: Bearer` owns them."""

from typing import Any

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from hmmcore.model.editions import EDITION
from hmmweb.http.bodies import field, json_body
from hmmweb.http.security import owner, owner_token
from hmmweb.jobs import queue, submissions
from hmmweb.jobs.forms import imported_model, training_in_form
from hmmweb.jobs.submissions import linked_model, own_model, own_models
from hmmweb.store import user_models
from hmmweb.store.catalog import built_in_models
from hmmweb.store.user_models import UserModel

blueprint = Blueprint("models_api", __name__, url_prefix="/api/models")


@blueprint.get("")
def index() -> ResponseReturnValue:
    models = [_summary(model) for model in own_models()]
    return {"edition": EDITION, "built_in": built_in_models(), "models": models}


@blueprint.post("")
def train() -> ResponseReturnValue:
    return _created(submissions.submit(*training_in_form(), request.form.get("name", "")), 202)


@blueprint.post("/import")
def import_model() -> ResponseReturnValue:
    return _created(imported_model(), 201)


@blueprint.get("/<model_id>")
def show(model_id: str) -> ResponseReturnValue:
    return _record(linked_model(model_id))


@blueprint.patch("/<model_id>")
def change(model_id: str) -> ResponseReturnValue:
    model, body = own_model(model_id), json_body()
    is_open = field(body, "open", bool, model.is_open)
    if "name" in body or "open" not in body:
        user_models.rename(model, field(body, "name", str, ""))
    user_models.update(model.id, is_open=is_open)
    return show(model_id)


@blueprint.delete("/<model_id>")
def delete(model_id: str) -> ResponseReturnValue:
    user_models.delete(own_model(model_id))
    return "", 204


@blueprint.post("/<model_id>/cancel")
def cancel(model_id: str) -> ResponseReturnValue:
    queue.cancel(own_model(model_id))
    return show(model_id)


@blueprint.post("/<model_id>/retry")
def retry(model_id: str) -> ResponseReturnValue:
    return _record(submissions.start(own_model(model_id))), 202


@blueprint.post("/<model_id>/curve")
def curve(model_id: str) -> ResponseReturnValue:
    submissions.request_curve(own_model(model_id))
    return _record(linked_model(model_id)), 202


def _created(model: UserModel, status: int) -> ResponseReturnValue:
    record = _record(model)
    return record | {"owner_token": owner_token()}, status, {"Location": record["url"]}


def _summary(model: UserModel) -> dict[str, Any]:
    return {
        "id": model.id,
        "url": url_for(".show", model_id=model.id, _external=True),
        "page": url_for("models.show", model_id=model.id, _external=True),
        **{name: getattr(model, name) for name in ("name", "status", "task", "kind", "language")},
        "edition": model.edition if model.status == "ready" else None,
        "job": model.work
        and {"work": model.work, "progress": model.progress, "ahead": model.ahead},
        "open": model.is_open,
        # Why a corpus could not be read may quote it.
        "error": model.error if model.owner == owner() else None,
    }


def _record(model: UserModel) -> dict[str, Any]:
    record = _summary(model)
    if model.status == "ready":
        record["download"] = url_for("models.download", model_id=model.id, _external=True)
        record |= {"report": model.read("report"), "curve": model.read("curve")}
    if model.owner == owner():  # The check quotes the corpus.
        record["check"] = model.read("check")
    return record
