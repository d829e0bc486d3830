"""The app for `gunicorn app:app` and `flask run` in a checkout."""

from hmmweb.factory import create_app

app = create_app()
