"""Pages are in English or Simplified Chinese, as the visitor or else the browser chooses."""

from functools import cache
from importlib.resources import files
from io import BytesIO
from operator import attrgetter
from typing import Any

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import NullTranslations, Translations
from flask import Flask, Response, g, has_request_context, request
from flask_babel import Babel, Domain, gettext

from hmmcore.errors import Message

LANGUAGES = {"en": "en", "zh": "zh-Hans"}
"""This maps a value of `?lang=` to the language's tag."""
COOKIE = "trellis_language"
COOKIE_SECONDS = 365 * 24 * 3600


def init_app(app: Flask) -> None:
    babel = Babel(app, locale_selector=language)
    babel.domain_instance = _SourceCatalogs()
    app.jinja_env.policies["ext.i18n.trimmed"] = True
    app.add_template_filter(translate)
    app.jinja_env.globals.update(language=language, language_tags=LANGUAGES)
    app.after_request(_remember_choice)


def language() -> str:
    if not has_request_context():
        return "en"
    if "language" not in g:
        accepted = [tag[:2].lower() for tag, quality in request.accept_languages if quality]
        wishes = [request.args.get("lang"), request.cookies.get(COOKIE), *accepted]
        g.language = next((wish for wish in wishes if wish in LANGUAGES), "en")
    return g.language


def translate(value: Any) -> Any:
    """Return a library message as text in the visitor's language. Anything else passes through."""
    if not isinstance(value, Message):
        return value
    return gettext(value.template) % {name: translate(v) for name, v in value.values.items()}


def _remember_choice(response: Response) -> Response:
    if request.query_string and (choice := request.args.get("lang")) in LANGUAGES:
        path = request.script_root or "/"
        response.set_cookie(COOKIE, choice, COOKIE_SECONDS, path=path, samesite="Lax")
    return response


class _SourceCatalogs(Domain):
    """This compiles the .po files in memory, so there is no build step and no stale .mo file."""

    def get_translations(self) -> NullTranslations:
        return _translations(language())


@cache
def _translations(code: str) -> NullTranslations:
    if code == "en":
        return NullTranslations()
    catalogue, compiled = Catalog(locale=code), BytesIO()
    for area in (files("hmmweb") / "translations" / code).iterdir():
        if area.name.endswith(".po"):
            for message in filter(attrgetter("id"), read_po(BytesIO(area.read_bytes()))):
                catalogue[message.id] = message
    write_mo(compiled, catalogue)
    compiled.seek(0)
    return Translations(compiled)
