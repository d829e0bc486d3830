"""The demo page."""

from flask import Blueprint, render_template

blueprint = Blueprint("demo", __name__)


@blueprint.get("/")
def index() -> str:
    return render_template("base.html")
