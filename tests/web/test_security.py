import mimetypes
import os
import re
from pathlib import Path

import pytest
from flask import request

from hmmcore.errors import InputError
from hmmweb.settings import Settings

RESULT = {"text": "北京", "model": "zh-words"}


@pytest.mark.parametrize("path", ["/train", "/missing", "/static/trellis.css", "/health"])
def test_every_reply_has_the_strict_policy(client, path):
    headers = client.get(path).headers
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["Referrer-Policy"] == "same-origin"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://localhost"}, 200),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "http://localhost:9"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_posts_from_other_sites_are_refused(client, headers, status):
    assert client.post("/api/analyze", json=RESULT, headers=headers).status_code == status


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:8000", 200), ("[::1]:8000", 200), ("class.example", 200), ("other.example", 400)],
)
def test_only_expected_host_names_are_answered(make_app, host, status):
    client = make_app(hosts=("class.example",)).test_client()
    assert client.get("/health", headers={"Host": host}).status_code == status


def test_forwarded_headers_count_only_behind_a_declared_proxy(make_app):
    headers = {"X-Forwarded-Prefix": "/trellis", "X-Forwarded-Proto": "https"}
    direct, proxied = (
        make_app(proxies=proxies).test_client().post("/api/results", json=RESULT, headers=headers)
        for proxies in (0, 1)
    )
    assert direct.json["url"].startswith("http://localhost/r/")
    assert proxied.json["url"].startswith("https://localhost/trellis/r/")
    assert "Secure; HttpOnly; Path=/trellis; SameSite=Lax" in proxied.headers["Set-Cookie"]


@pytest.mark.parametrize("scheme", ["https", "https, http"])
def test_behind_two_proxies_a_header_may_be_set_once(make_app, scheme):
    app = make_app(proxies=2, hosts=("class.example",))
    app.get("/where")(lambda: f"{request.remote_addr} {request.url}")
    headers = {
        "X-Forwarded-For": "192.0.2.66, 192.0.2.1, 10.0.0.1",
        "X-Forwarded-Proto": scheme,
        "X-Forwarded-Host": "class.example",
        "X-Forwarded-Prefix": "/trellis",
    }
    where = app.test_client().get("/where", headers=headers).text
    assert where == "192.0.2.1 https://class.example/trellis/where"


def test_scripts_keep_their_type_whatever_the_system_says(make_app):
    for suffix in ".js", ".css":
        mimetypes.add_type("text/plain", suffix)
    client = make_app().test_client()
    assert client.get("/static/trellis.js").mimetype == "text/javascript"
    assert client.get("/static/trellis.css").mimetype == "text/css"


def test_the_secret_key_is_made_once_and_kept_private(make_app, tmp_path):
    key = make_app().secret_key
    assert key == make_app().secret_key != make_app(data=tmp_path / "other").secret_key
    if os.name == "posix":
        for name in "secret_key", "trellis.db", "models":
            assert (tmp_path / "data" / name).stat().st_mode & 0o077 == 0


def test_two_servers_on_one_host_keep_separate_cookies(make_app, tmp_path):
    replies = [make_app(data=tmp_path / name).test_client().get("/models") for name in "ab"]
    assert len({reply.headers["Set-Cookie"].partition("=")[0] for reply in replies}) == 2


def test_one_client_is_limited_and_its_neighbours_are_not(make_app):
    app = make_app(shares_per_minute=2, clients_per_address=2)
    eager, neighbour = app.test_client(), app.test_client()
    replies = [eager.post("/api/results", json=RESULT) for _ in range(4)]
    assert [reply.status_code for reply in replies] == [201, 201, 429, 429]
    assert "2 a minute" in replies[-1].json["error"]
    assert replies[-1].headers["Retry-After"] == "60"
    assert neighbour.post("/api/results", json=RESULT).status_code == 201


def test_dropping_the_cookie_does_not_escape_the_limit(make_app):
    curl = make_app(shares_per_minute=1, clients_per_address=2).test_client(use_cookies=False)
    assert [curl.post("/api/results", json=RESULT).status_code for _ in range(3)] == [201, 201, 429]


def test_a_class_of_a_hundred_behind_one_address_can_all_share(app):
    statuses = {app.test_client().post("/api/results", json=RESULT).status_code for _ in range(100)}
    assert statuses == {201}


def test_a_fault_is_logged_without_the_users_text(app, caplog):
    @app.get("/fault/<text>")
    def fault(text):
        raise KeyError(text)

    app.testing = False
    private = "private-words"  # In ASCII, or a logged address would hide it by its escapes.
    assert app.test_client().get(f"/fault/{private}").status_code == 500
    assert "KeyError" in caplog.text
    assert "in fault" in caplog.text
    assert private not in caplog.text


def test_settings_come_from_the_environment_and_reach_child_processes():
    settings = Settings.from_environment(
        {"TRELLIS_HOSTS": "A.example, b.example", "TRELLIS_UPLOADS": "off", "TRELLIS_PROXIES": "1"}
    )
    assert settings == Settings(hosts=("a.example", "b.example"), uploads=False, proxies=1)
    assert Settings.from_environment(settings.to_environment()) == settings
    with pytest.raises(InputError, match="TRELLIS_MAX_READINGS"):
        Settings.from_environment({"TRELLIS_MAX_READINGS": "many"})


def test_the_hosting_page_lists_every_setting():
    page = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `(TRELLIS_\w+)`", page, re.M)) == set(Settings().to_environment())
