"""The first page as a browser would use it."""

import html
import io
import re

from bs4 import BeautifulSoup
from werkzeug.datastructures import MultiDict

HTMX = {"HX-Request": "true", "HX-Target": "result"}


def post(client, url="/", **form):
    return client.post(url, data=form, headers=HTMX)


def upload(client, field, content, **form):
    return client.post("/", data={field: (io.BytesIO(content), "小说.txt"), **form})


def reading(response):
    """The result's text as a browser would show it."""
    markup = re.search(r'<p id="reading"[^>]*>(.*?)</p>', response.text, re.S)[1]
    return html.unescape(re.sub("<[^>]*>", "", markup))


def entries(response):
    return [name.text for name in BeautifulSoup(response.text, "lxml").select("ol .entry")]


class Visit:
    """A browser without JavaScript, which sends the form as the last page drew it."""

    def __init__(self, client, url="/"):
        self.client = client
        self._show(client.get(url))

    def send(self, url="/", **changes):
        """A change of None unticks a box."""
        form = MultiDict(self._fields())
        for name, value in changes.items():
            form.setlist(name, value if isinstance(value, list) else [value] * (value is not None))
        response = self.client.post(url, data=form)
        if response.mimetype == "text/html" and response.status_code != 303:
            self._show(response)
        return response

    def press(self, words):
        """The first button whose text or label has these words."""
        button = next(
            each
            for each in self.page.select("button")
            if words in " ".join(each.get("aria-label", each.text).split())
        )
        return self.push(button)

    def push(self, button):
        pressed = {button["name"]: button["value"]} if button.has_attr("name") else {}
        return self.send(button.get("formaction", "/"), **pressed)

    def texts(self, selector):
        return [" ".join(each.text.split()) for each in self.page.select(selector)]

    @property
    def counts(self):
        """Of the entries that are listed."""
        return dict(zip(self.texts("#entries .entry"), self.texts("#entries .number"), strict=True))

    def _show(self, response):
        self.response, self.page = response, BeautifulSoup(response.text, "lxml")

    def _fields(self):
        for field in self.page.select(":is(input, textarea, select)[name]:not([type=file])"):
            if field.name == "textarea":
                yield field["name"], field.text.removeprefix("\n").replace("\n", "\r\n")
            elif field.name == "select":
                yield field["name"], (field.select_one("[selected]") or field.option)["value"]
            elif field.get("type") not in ("checkbox", "radio") or field.has_attr("checked"):
                yield field["name"], field.get("value", "on")
