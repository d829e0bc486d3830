import pytest
from jinja2 import FileSystemBytecodeCache

from hmmweb.factory import create_app
from hmmweb.settings import Settings


@pytest.fixture(scope="session")
def compiled_templates(tmp_path_factory):
    """Each new app would compile the templates again, which takes longer than most tests."""
    return FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))


@pytest.fixture
def make_app(tmp_path, compiled_templates):
    """Apps with the given settings. Those of one test share a data folder, as across a restart."""

    def make(**settings):
        app = create_app(Settings(**{"data": tmp_path / "data", **settings}))
        app.testing = True
        app.jinja_env.bytecode_cache = compiled_templates
        return app

    return make


@pytest.fixture
def app(make_app):
    return make_app()


@pytest.fixture
def client(app):
    return app.test_client()
