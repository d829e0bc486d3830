"""Runs the curl commands of the API page, in order, and holds each reply to the one shown."""

import html
import json
import re
import shlex
import time
from argparse import ArgumentParser
from string import Template

from hmmweb.settings import STATIC

EXAMPLE = re.compile(r'<code class="command">(.*?)</code>.*?<code class="reply">(.*?)</code>', re.S)

CURL = ArgumentParser(prog="curl")
CURL.add_argument("url")
CURL.add_argument("-X", dest="method")
CURL.add_argument("-d", dest="body")
CURL.add_argument("-F", dest="fields", action="append", default=[])
CURL.add_argument("-H", dest="headers", action="append", default=[])


def run(client, command):
    call = CURL.parse_args(shlex.split(command)[1:])
    form = dict(field.split("=") for field in call.fields)
    for name, value in form.items():
        if value.startswith("@"):
            form[name] = (STATIC / "samples" / value[1:]).open("rb"), value[1:]
    data = call.body or form
    method = call.method or ("POST" if data else "GET")
    headers = [tuple(header.split(": ")) for header in call.headers]
    return client.open(call.url, method=method, data=data, headers=headers)


def check(shown, actual, variables):
    """The page shortens objects and lists, has sample figures, and names what varies as $NAME."""
    if isinstance(shown, dict):
        for name, value in shown.items():
            check(value, actual[name], variables)
    elif isinstance(shown, list):
        for item, actual_item in zip(shown, actual[: len(shown)], strict=True):
            check(item, actual_item, variables)
    elif isinstance(shown, float) or shown == "…":
        assert type(actual) is type(shown)
    elif isinstance(shown, str):
        if shown.startswith("$"):
            variables.setdefault(shown[1:], actual)
        assert Template(shown).substitute(variables) == actual
    else:
        assert shown == actual


def test_every_example_gets_the_reply_shown(app):
    client = app.test_client(use_cookies=False)
    examples = EXAMPLE.findall(html.unescape(client.get("/api").text))
    assert len(examples) > 10
    variables = {}
    for command, reply in examples:
        command = Template(command).substitute(variables)
        response = run(client, command)
        for _ in range(1200):
            if response.status_code != 200 or not response.json.get("job"):
                break
            time.sleep(0.1)
            response = run(client, command)
        status, _, body = reply.partition(" ")
        assert response.status_code == int(status), command
        if body:
            check(json.loads(body), response.json, variables)


def test_every_route_of_the_api_is_on_the_page(app, client):
    page = re.sub(r"\$[A-Z]+", "<id>", html.unescape(client.get("/api").text))
    routes = {re.sub("<.*?>", "<id>", rule.rule) for rule in app.url_map.iter_rules()}
    assert [route for route in routes if route.startswith("/api/") and route not in page] == []
