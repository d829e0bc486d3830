"""Builds the Flask app. A new page is a module of `hmmweb.pages`, named in `PAGES`."""

from importlib import import_module
from importlib.resources import files

from flask import Flask

from hmmweb import formatting, i18n, jobs, replies, security, storage
from hmmweb.settings import Settings

PAGES = [
    "demo",
    "shared",
    "api",
    "train",
    "models",
    "models_api",
    "mistakes",
    "compare",
    "health",
    "lab",
    "explain",
    "corrections",
    "inside",
]


def create_app(settings: Settings | None = None) -> Flask:
    settings = settings or Settings.from_environment()
    app = Flask(
        "hmmweb",
        template_folder=str(files("hmmweb.templates")),
        static_folder=str(files("hmmweb.static")),
        static_url_path="/static",
    )
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    storage.init_app(app, settings)
    security.init_app(app, settings)
    i18n.init_app(app)
    replies.init_app(app)
    formatting.init_app(app)
    for page in PAGES:
        app.register_blueprint(import_module(f"hmmweb.pages.{page}").blueprint)
    jobs.recover(app)
    return app
