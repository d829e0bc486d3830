"""This route shows how a text for labelling would be read, before anything is stored."""

from flask import Blueprint, render_template

from hmmcore.errors import InputError
from hmmweb.http.security import require_uploads
from hmmweb.labelling.new_text import NewText
from hmmweb.workspace.reading_form import ALL_GUESSED

blueprint = Blueprint("label_text", __name__, url_prefix="/label")
blueprint.add_app_template_global(lambda: ALL_GUESSED.as_requested(), "requested_reading")


@blueprint.post("/preview")
def preview() -> str:
    require_uploads()
    try:
        return render_template("label/preview.html", new_text=NewText.in_form())
    except InputError as error:
        return render_template("label/preview.html", refusal=error)
