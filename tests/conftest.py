import pytest

from hmmweb.factory import create_app
from hmmweb.settings import Settings


@pytest.fixture
def make_app(tmp_path):
    """Apps with the given settings. Those of one test share a data folder, as across a restart."""

    def make(**settings):
        app = create_app(Settings(**{"data": tmp_path / "data", **settings}))
        app.testing = True
        return app

    return make


@pytest.fixture
def app(make_app):
    return make_app()


@pytest.fixture
def client(app):
    return app.test_client()
