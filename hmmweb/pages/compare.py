"""This page shows two models on one text, and outlines what only one of them finds."""

from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from hmmcore.analysis import Span
from hmmcore.errors import InputError, require_short
from hmmcore.text.sentences import split_sentences
from hmmweb.http.bodies import field, json_body
from hmmweb.http.replies import wants_fragment
from hmmweb.settings import current_settings
from hmmweb.store.catalog import find_model, listed_models
from hmmweb.workspace.query import plain_newlines

blueprint = Blueprint("compare", __name__)
EXAMPLES = {
    "zh": "南京市长江大桥于1968年通车。结婚的和尚未结婚的都来了。王小明在北京大学研究生命科学。",
    "en": "Maria Okafor left Siemens for the University of Lagos in May. She lives in Ikeja.",
}


@blueprint.route("/models/compare", methods=["GET", "POST"])
def index() -> str:
    first_id = request.values.get("first", "zh-words")
    first = find_model(first_id).choose(EXAMPLES["zh"])
    models = listed_models(first_id, request.values.get("second"))
    alike = (
        model.id
        for model in models
        if model.id != first_id and (model.task, model.language) == (first.task, first.language)
    )
    ids = first_id, request.values.get("second") or next(alike, first_id)
    text = plain_newlines(request.form.get("text", EXAMPLES[first.language]))
    return render_template(
        "models/comparison.html" if wants_fragment() else "models/compare.html",
        models=models,
        ids=ids,
        comparison=compare(text, *ids),
    )


@blueprint.post("/api/models/compare")
def record() -> ResponseReturnValue:
    body = json_body()
    return compare(*(field(body, name, str, "") for name in ("text", "first", "second")))


def compare(text: str, first_id: str, second_id: str) -> dict[str, Any]:
    require_short(len(text), current_settings().max_compared_characters)
    first, second = find_model(first_id), find_model(second_id)
    if first.task != second.task:
        raise InputError("These two models have different tasks, so there is nothing to compare.")
    names = {model.id: model.name for model in listed_models(first_id, second_id)}
    ours, theirs = first.analyze(text).spans, second.analyze(text).spans
    shared = {span.place for span in ours} & {span.place for span in theirs}

    def side(name: str, spans: list[Span]) -> dict[str, Any]:
        marked = [span._asdict() | {"differs": span.place not in shared} for span in spans]
        return {"model": name, "spans": marked}

    sides = (
        side(names.get(first_id, first.name), ours),
        side(names.get(second_id, second.name), theirs),
    )
    return {"text": text, "task": first.task, "sentences": split_sentences(text), "sides": sides}
