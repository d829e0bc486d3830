"""The lab evaluates, decodes and learns with a plain HMM that the visitor edits."""

from dataclasses import asdict, replace
from typing import Any

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from hmmcore.errors import InputError
from hmmcore.hmm import HMM
from hmmweb.display import charts, probabilities
from hmmweb.display.trellis.cursor import Cursor
from hmmweb.display.trellis.view import TrellisView
from hmmweb.http.replies import status_of
from hmmweb.lab import answers, diagram
from hmmweb.lab.answers import Decoding, attempt
from hmmweb.lab.form import LARGEST_SEED, LabForm, whole_number
from hmmweb.lab.presets import PRESETS
from hmmweb.pages.shared import announce
from hmmweb.settings import MEGABYTE, current_settings
from hmmweb.store import links

blueprint = Blueprint("lab", __name__)
blueprint.record_once(lambda setup: setup.app.jinja_env.globals.update(probabilities=probabilities))
blueprint.add_app_template_global(charts.likelihood_curve)
blueprint.add_app_template_test(probabilities.is_impossible, "impossible")
blueprint.add_app_template_test(lambda value: isinstance(value, InputError), "input_error")


@blueprint.before_request
def limit_size() -> None:
    """Leaves room for three fields of observations with the longest names, percent-encoded."""
    request.max_content_length = MEGABYTE + 1000 * current_settings().max_lab_observations


@blueprint.get("/lab")
def index() -> ResponseReturnValue:
    preset = PRESETS.get(request.args.get("preset", "weather")) or abort(404)
    return render_template(
        "lab/page.html", preset=preset, **_solve(preset.form.sampled(), Cursor())
    )


@blueprint.post("/lab")
def update() -> ResponseReturnValue:
    """Renders the whole page, of which htmx picks the parts that the visitor is not typing in."""
    form = LabForm.read(request.form)
    edited = attempt(_edit, form)
    refusal = edited if isinstance(edited, InputError) else None
    context = _solve(form if isinstance(edited, InputError) else edited, _cursor())
    errors = (value for value in (refusal, *context.values()) if isinstance(value, InputError))
    page = render_template("lab/page.html", refusal=refusal, **context)
    return page, status_of(next(errors, None))


@blueprint.post("/lab/share")
def share() -> ResponseReturnValue:
    form = LabForm.read(request.form)
    answers.decode(form)  # Refuses a broken model. A slip far below, in learning, shows as it is.
    payload = {"form": asdict(form), "cursor": str(_cursor()), "iteration": _iteration()}
    return announce(links.create("lab", payload))


def _shared_page(link: links.SharedLink) -> str:
    cursor = Cursor.parse(link.payload["cursor"], Cursor())
    context = _solve(LabForm(**link.payload["form"]), cursor)
    return render_template(
        "lab/shared.html", **context | {"iteration": link.payload["iteration"]}, link=link
    )


links.VIEWS["lab"] = links.View(_shared_page)


def _solve(form: LabForm, cursor: Cursor) -> dict[str, Any]:
    model = attempt(LabForm.model, form)
    context = {"form": form, "presets": PRESETS, "model": model, "cursor": cursor}
    if isinstance(model, InputError):
        return context
    decoded = attempt(answers.decode, form)
    return context | {
        "diagram": diagram.draw(model, form.states, form.symbols),
        "decoded": decoded,
        "view": TrellisView(decoded.tables, cursor) if isinstance(decoded, Decoding) else None,
        "counts": attempt(answers.count, form),
        "learning": attempt(answers.learn, form),
        "iteration": _iteration(),
    }


def _cursor() -> Cursor:
    return Cursor.parse(request.form.get("go") or request.form.get("at"), Cursor())


def _iteration() -> int | None:
    """Returns the iteration whose parameters are shown, or None for the last."""
    chosen = request.form.get("iteration", type=int)
    return None if chosen is None else max(0, chosen)


def _edit(form: LabForm) -> LabForm:
    """Returns the form as the pressed button changes it, if one does."""
    match request.form.get("edit", "").split():
        case ["add-state"]:
            return form.with_new_state()
        case ["add-symbol"]:
            return form.with_new_symbol()
        case ["remove-state", index]:
            return form.without_state(whole_number(index, 0, len(form.states) - 1))
        case ["remove-symbol", index]:
            return form.without_symbol(whole_number(index, 0, len(form.symbols) - 1))
        case ["rescale"]:
            return form.rescaled()
        case ["sample"]:
            return form.sampled()
        case ["reseed"]:
            seed = whole_number(form.seed, 0, LARGEST_SEED - 1) + 1
            return replace(form, begin_with="random", seed=str(seed))
        case ["use-counts", "0" | "1" as add] if counts := answers.count(form):
            return _adopt(form, counts.estimate(int(add)))
        case ["use-learned"] if learning := answers.learn(form):
            shown = learning.models[: None if (i := _iteration()) is None else i + 1][-1]
            return _adopt(form, shown)
    return form


def _adopt(form: LabForm, model: HMM) -> LabForm:
    return form.with_probabilities(model.start, model.transition, model.emission)
