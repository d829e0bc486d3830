"""Real Chromium, against the app served on loopback."""

import os
import shutil
import threading

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from hmmweb.factory import create_app
from hmmweb.settings import Settings

BROWSERS = ["chromium", "chromium-browser", "google-chrome"]
# Long enough for the first request of a fresh clone, which compiles the kernels.
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)
# Otherwise each new visitor starts a second renderer, for an address bar that nobody sees.
LIGHTER = ["--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI"]


@pytest.fixture(scope="session")
def browser():
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        reason = "Chromium is not on PATH; install it, or set CHROMIUM to its executable"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=LIGHTER)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The app's address, with no slash at the end."""
    app = create_app(Settings(data=tmp_path_factory.mktemp("data")))
    running = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=running.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{running.port}"
    running.shutdown()


@pytest.fixture
def new_page(browser, server):
    """Opens a tab of a new visitor. A script error or a breach of the content policy fails."""
    contexts, faults = [], []

    def note_breach(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(**options):
        contexts.append(browser.new_context(**{"base_url": server, "locale": "en-GB", **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", faults.append)
        page.on("console", note_breach)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()
