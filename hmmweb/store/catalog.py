"""A request may name the built-in models by their names, and users' models by their ids."""

from dataclasses import dataclass
from functools import lru_cache

from flask import abort
from flask_babel import gettext as _

import hmmcore
from hmmcore import Model
from hmmcore.errors import InputError
from hmmcore.model.editions import EDITION
from hmmcore.model.loading import TRAINED, brings_research_terms, refuse_if_left_out
from hmmcore.scoring.surnames import flags_surnames
from hmmweb.http.security import owner
from hmmweb.settings import current_settings
from hmmweb.store import model_tables, user_models

USUAL_MOVES = 2_500
"""A usual model has at most this many moves between its states. Each costs 4 ns a token."""


@dataclass(frozen=True)
class ListedModel:
    id: str
    """Pass this as `model`. For a user's model it grants use, so keep it out of links."""
    name: str
    task: str
    kind: str
    language: str
    built_in: bool


def built_in_models() -> list[ListedModel]:
    return [
        ListedModel(m.name, m.name, m.task, m.kind, m.language, built_in=True)
        for m in map(hmmcore.load, hmmcore.BUILT_IN)
    ]


def listed_models(also: str | None = None, another: str | None = None) -> list[ListedModel]:
    """Return the built-in models, this client's usable ones, and those whose ids it brought.

    No two of them have one name.
    """
    listed = {model.id: model for model in built_in_models()}
    for m in *user_models.owned_by(owner()), *map(user_models.get, filter(None, (also, another))):
        if m and m.status == "ready" and not m.needs_research and m.id not in listed:
            name = user_models.distinct_name(m.name, {model.name for model in listed.values()})
            listed[m.id] = ListedModel(m.id, name, str(m.task), str(m.kind), str(m.language), False)
    return list(listed.values())


def working_models(also: str | None = None) -> list[ListedModel]:
    """Return the listed models but for the built-in textbook ones, which are for teaching."""
    return [model for model in listed_models(also) if model.id in TRAINED or not model.built_in]


def is_built_in(name_or_id: str) -> bool:
    return name_or_id == "auto" or name_or_id in hmmcore.BUILT_IN


def can_cut_surnames(name_or_id: str) -> bool:
    """A user's word model can cut surnames off only if it inherits a built-in one's marks."""
    if is_built_in(name_or_id):
        return True
    return find_model(name_or_id).task != "words" or _marks_surnames(name_or_id)


@lru_cache(256)
def _marks_surnames(model_id: str) -> bool:
    return flags_surnames(find_model(model_id).scorers.read_counts())


@lru_cache(256)
def has_research_terms(model_id: str) -> bool:
    """A model that the open edition refuses says only that, since it is of no use there."""
    stored = user_models.get(model_id)
    if stored is None or stored.edition == EDITION or stored.needs_research:
        return False
    return brings_research_terms(find_model(model_id))


def most_characters(name_or_id: str) -> int:
    """Return the longest text for this model: a slower model gets less, in the same time."""
    limit = current_settings().max_text_characters
    stored = user_models.get(name_or_id) if name_or_id and not is_built_in(name_or_id) else None
    if stored is None or stored.status != "ready":
        return limit
    moves = int(find_model(name_or_id).graph.first_edge[-1])
    return min(limit, limit * USUAL_MOVES // moves)


def find_model(name_or_id: str) -> Model:
    """Return a built-in model, "auto", or a user's model under its display name, never a path."""
    if is_built_in(name_or_id):
        return hmmcore.load(name_or_id)
    stored = user_models.get(name_or_id)
    if stored is None:
        refuse_if_left_out(name_or_id)
        raise InputError(
            "There is no such model; it may have been deleted. The built-in ones are %(names)s.",
            names=", ".join(TRAINED),
        )
    if stored.status != "ready":
        raise InputError("The model “%(name)s” has not finished training.", name=stored.name)
    return model_tables.load(stored.path, stored.name)


def is_open_to_client(model: user_models.UserModel) -> bool:
    """The owner decides who gets a model's counts, from which a small corpus can be rebuilt."""
    return model.is_open or model.owner == owner()


def require_open(name_or_id: str | None) -> None:
    """Call this before downloading a model, looking inside it, or starting another from it."""
    if (model := user_models.get(name_or_id or "")) and not is_open_to_client(model):
        message = _(
            "Only its owner can download this model, look inside it or start from it, since its "
            "corpus could be rebuilt that way. The owner can allow it on the model's page."
        )
        abort(403, message)
