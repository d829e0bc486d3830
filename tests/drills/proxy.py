"""Run the nginx block of docs/hosting.md for real, and use the app through it in Chromium.

python -m tests.drills.proxy
"""

import re
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from benchmarks.serving import Server
from tests.drills.corpus import words_corpus

PAGE = Path(__file__).parents[2] / "docs" / "hosting.md"


@contextmanager
def nginx(folder, upstream):
    location = re.search(r"```nginx\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.S)[1]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    site = f"listen 127.0.0.1:{port}; {location.replace(':8000', f':{upstream}')}"
    (folder / "nginx.conf").write_text(f"pid nginx.pid; events {{}} http {{ server {{ {site} }} }}")
    command = ["nginx", "-p", folder, "-c", "nginx.conf", "-e", "nginx.log"]
    subprocess.run(command, check=True)
    try:
        yield f"http://localhost:{port}/trellis/"
    finally:
        subprocess.run([*command, "-s", "stop"], check=True)


def use(page, root):
    replies = []
    page.on("response", lambda reply: replies.append((reply.url, reply.status)))
    page.goto(root)
    for name in "Lab", "Models", "Train":
        page.get_by_role("navigation").get_by_role("link", name=name).click()
    page.get_by_label("Or paste a corpus").fill(words_corpus().decode())
    page.get_by_role("button", name="Upload and check").click()
    page.get_by_role("button", name="Train").click()
    page.get_by_role("link", name="Try it").click(timeout=120_000)
    page.locator("textarea[name=text]").fill("我们学习语言")
    expect(page.locator("#result .text").first).to_have_text("我们|学习|语言")
    page.get_by_role("button", name="Share").first.click()
    link = page.get_by_label("Link to this result").input_value()
    assert link.startswith(f"{root}r/"), link
    page.goto(link)
    expect(page.locator(".text").first).to_have_text("我们|学习|语言")
    assert [cookie["path"] for cookie in page.context.cookies()] == ["/trellis"]
    astray = [(url, status) for url, status in replies if not url.startswith(root) or status >= 400]
    assert not astray, astray
    print(f"{len(replies)} requests, all under {root}; the link was {link}")


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder), proxies=1) as server,
        nginx(Path(folder), server.port) as root,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        use(browser.new_page(locale="en-GB"), root)


if __name__ == "__main__":
    main()
