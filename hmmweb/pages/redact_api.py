"""These routes redact and restore as JSON. The server keeps nothing of either."""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint

from hmmcore.analysis import span_rows
from hmmcore.errors import InputError
from hmmcore.redaction.keys import Key, edited
from hmmcore.redaction.secret_texts import SecretTexts
from hmmweb.http.bodies import json_body, require_small_batch
from hmmweb.http.replies import kept_out_of_caches
from hmmweb.redaction.options import RedactionOptions
from hmmweb.settings import current_settings
from hmmweb.workspace.query import while_wanted

blueprint = Blueprint("redact_api", __name__, url_prefix="/api")
blueprint.after_request(kept_out_of_caches)


@blueprint.post("/redact")
def redact() -> dict[str, Any]:
    body = json_body()
    secrets, options = SecretTexts(_texts(body)), RedactionOptions.in_json(body)
    earlier = None if body.get("key") is None else Key.from_dict(body["key"])
    methods = options.methods(secrets.whole.text)
    choices = options.choices(methods)
    decided = secrets.decide(secrets.find(methods, while_wanted), choices)
    done = secrets.replace(decided, options.black_out, earlier)
    spans = [list(span_rows(own)) for own in done.spans]
    if "texts" in body:
        return {"texts": done.text, "spans": spans, "key": done.key.to_dict()}
    return {"text": done.text[0], "spans": spans[0], "key": done.key.to_dict()}


@blueprint.post("/restore")
def restore() -> dict[str, Any]:
    body = json_body()
    texts, key = _texts(body), Key.from_dict(body.get("key"))
    limit = current_settings().max_text_characters
    restored = list(map(edited, texts, key.edits(texts, limit)))
    return {"texts": restored} if "texts" in body else {"text": restored[0]}


def _texts(body: Mapping[str, Any]) -> list[str]:
    texts = body.get("texts", [body.get("text")])
    is_list = isinstance(texts, list) and all(isinstance(text, str) for text in texts)
    if not is_list or ("text" in body and "texts" in body):
        raise InputError("Give either “text”, a string, or “texts”, a list of strings.")
    require_small_batch(texts)
    return texts
