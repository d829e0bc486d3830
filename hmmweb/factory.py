"""This module builds the Flask app, with the blueprint of each module in `hmmweb.pages`."""

from importlib import import_module

from flask import Flask
from werkzeug.utils import find_modules

from hmmweb.database import connection
from hmmweb.display import formatting
from hmmweb.http import i18n, replies, security
from hmmweb.jobs import queue
from hmmweb.settings import STATIC, TEMPLATES, Settings
from hmmweb.store import sweeping


def create_app(settings: Settings | None = None) -> Flask:
    settings = settings or Settings.from_environment()
    app = Flask("hmmweb", template_folder=TEMPLATES, static_folder=STATIC)
    app.ensure_sync = lambda func: func  # type: ignore[method-assign]  # No view is async.
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    connection.init_app(app, settings)
    security.init_app(app, settings)
    i18n.init_app(app)
    replies.init_app(app)
    formatting.init_app(app)
    sweeping.init_app(app)
    for page in find_modules("hmmweb.pages"):
        app.register_blueprint(import_module(page).blueprint)
    with app.app_context():
        queue.advance()  # Jobs may have been waiting when the server stopped.
    return app
