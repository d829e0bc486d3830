"""A model's owner decides who gets its counts, from which a small corpus can be rebuilt."""

from flask import abort
from flask_babel import gettext as _

from hmmweb.http.security import owner
from hmmweb.store import user_models
from hmmweb.store.user_models import UserModel


def is_open_to_client(model: UserModel) -> bool:
    return model.is_open or model.owner == owner()


def require_open(name_or_id: str | None) -> None:
    """Call this before downloading a model, looking inside it, or starting another from it."""
    if (model := user_models.get(name_or_id or "")) and not is_open_to_client(model):
        message = _(
            "Only its owner can download this model, look inside it or start from it, since its "
            "corpus could be rebuilt that way. The owner can allow it on the model's page."
        )
        abort(403, message)
