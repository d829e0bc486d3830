"""These routes analyse and share as JSON, and show the page that documents the whole API."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from flask import Blueprint, Response, render_template, url_for
from flask.typing import ResponseReturnValue

from hmmcore.errors import InputError, LimitError
from hmmcore.exports import Record, json_pieces
from hmmcore.model.loading import TRAINED
from hmmweb.http.bodies import field, json_body, require_small_batch
from hmmweb.http.security import owner_token
from hmmweb.links import sharing
from hmmweb.settings import current_settings
from hmmweb.store import links
from hmmweb.views.records import gather
from hmmweb.workspace.query import KEYWORDS_SHOWN, Query
from hmmweb.workspace.requested import query_in_json

blueprint = Blueprint("api", __name__, url_prefix="/api")

_WRITTEN_AT_ONCE = 100_000
"""The record of a text with more characters is written as it is sent, in less memory."""


@blueprint.get("")
def docs() -> str:
    return render_template("api/docs.html", names=TRAINED)


@blueprint.post("/analyze")
def analyze() -> ResponseReturnValue:
    body = json_body()
    page, tokens = field(body, "page", int, 1), field(body, "tokens", bool, True)
    is_batch = "texts" in body
    queries = _batch(body, tokens) if is_batch else [query_in_json(body)]
    records = (_record(query, page, tokens, _keywords(body, query, default=0)) for query in queries)
    # Either way all is computed before any is sent, so that a fault is still an error reply.
    if sum(len(query.text) for query in queries) <= _WRITTEN_AT_ONCE:
        return Response(b"".join(_json_pieces(records, is_batch)), mimetype="application/json")
    return Response(_json_pieces(list(records), is_batch), mimetype="application/json")


@blueprint.post("/results")
def share() -> ResponseReturnValue:
    body = json_body()
    query = query_in_json(body)
    link_id = sharing.share(query, _keywords(body, query, default=KEYWORDS_SHOWN))
    url = url_for("shared.show", link_id=link_id, _external=True)
    return {"id": link_id, "url": url, "owner_token": owner_token()}, 201, {"Location": url}


@blueprint.delete("/results/<link_id>")
def delete(link_id: str) -> ResponseReturnValue:
    links.delete(link_id)
    return "", 204


def _record(query: Query, page: int, tokens: bool, keywords: int) -> Record:
    ranked = query.method.keywords(query.text, keywords, query.pins) if keywords else None
    return gather(query, page, tokens, ranked)


def _json_pieces(records: Iterable[Record], is_batch: bool) -> Iterator[bytes]:
    if is_batch:
        yield b'{"results":['
    for index, record in enumerate(records):
        if index:
            yield b","
        yield from json_pieces(record)
    if is_batch:
        yield b"]}\n"


def _keywords(body: dict[str, Any], query: Query, default: int) -> int:
    """Reads how many keywords to rank. Options that the model would ignore are refused."""
    count = field(body, "keywords", int, None)
    if count is not None and count < 0:
        raise InputError("“keywords” cannot be negative.")
    if (count or query.search) and query.task != "words":
        raise InputError("“search” and “keywords” need a model that cuts words.")
    return default if count is None else count


def _batch(body: dict[str, Any], tokens: bool) -> list[Query]:
    texts = field(body, "texts", list, [])
    if "text" in body or body.get("pins") or not all(isinstance(text, str) for text in texts):
        raise InputError("“texts” must be a list of strings, without “text” or “pins” beside it.")
    require_small_batch(texts)
    together = query_in_json(body | {"text": "".join(texts)})  # One limit holds for them all.
    if tokens and len(together.text) > (limit := current_settings().max_batch_characters):
        raise LimitError(
            'A batch with tokens is limited to %(limit)s characters. Add "tokens": false.',
            limit=f"{limit:,}",
        )
    # The texts that one model reads are one collection, from which it learns once.
    models, by_model = list(map(together.model_for, texts)), {}
    for model in set(models):
        own = (text for text, its in zip(texts, models, strict=True) if its == model)
        joined = "\n\n".join(own) if together.discover else ""
        by_model[model] = replace(together, text=joined, chosen_model=model)
    return [by_model[model].reading(text) for text, model in zip(texts, models, strict=True)]
