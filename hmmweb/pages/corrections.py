"""A corrected sentence is kept here, in a project that starts from the corrected model."""

import re

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from hmmcore.corrections import unlearnable
from hmmcore.errors import require_at_most
from hmmweb.database.connection import transaction
from hmmweb.database.room import require_room
from hmmweb.http.replies import go_to, wants_fragment
from hmmweb.http.security import owner, rate_limit
from hmmweb.labelling import projects, sentences
from hmmweb.labelling.labels import Labels
from hmmweb.labelling.sentences import ProjectSentence
from hmmweb.pages.explain import requested_focus
from hmmweb.settings import current_settings
from hmmweb.workspace.requested import query_in_form

blueprint = Blueprint("corrections", __name__, url_prefix="/corrections")


@blueprint.get("")
def index() -> ResponseReturnValue:
    return redirect(url_for("label.index"))


@blueprint.post("")
def keep() -> ResponseReturnValue:
    focus = requested_focus(query_in_form())
    model, text = focus.model, re.sub("[\r\n]", " ", focus.text)
    spans = model.spans(text, **focus.constraints)
    marks = [span.place for span in spans]
    rate_limit("corrections")
    require_room(len(text.encode()))
    with transaction():
        found = projects.select("owner = ? AND corrects = ?", owner(), focus.model_id)
        project = next(iter(found), None) or projects.create(
            f"{model.name} ✎",
            Labels({}),
            task=model.task,
            language=model.language,
            base=focus.model_id,
            corrects=focus.model_id,
        )
        # A dictionary may have brought a label that the model lacks.
        new = {key: key for _, _, key in marks if key and key not in project.labels.names}
        projects.write_labels(project, Labels({**project.labels.names, **new}).within_limit())
        sentences.add(project, [ProjectSentence(0, text)])
        (kept,) = sentences.select(project, "text = ?", text)
        sentences.change(project, kept._replace(status="accepted", marks=marks))
        require_at_most(
            size := sentences.tally(project)["accepted"],
            current_settings().max_corrections,
            "The limit is %(limit)s corrections for one model. Train a model from these, and "
            "go on correcting that one.",
        )
    warning = None
    if lost := unlearnable(model, text, spans):
        warning = _(
            "Training cannot learn “%(spans)s”, because rules decide that place before the model "
            "does. A dictionary entry always takes effect. The rest of the sentence is kept.",
            spans=" | ".join(span.text for span in lost),
        )
    if wants_fragment():
        return render_template("label/kept.html", project=project, size=size, warning=warning)
    if warning:
        flash(warning)
    return go_to("label.listing", project_id=project.id)
