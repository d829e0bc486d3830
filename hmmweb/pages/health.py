from flask import Blueprint, current_app

from hmmcore.model.editions import EDITION
from hmmweb.database.connection import database

blueprint = Blueprint("health", __name__)


@blueprint.get("/health")
def index() -> dict[str, str | int]:
    """Fails, as any page would, if the data folder cannot be read."""
    (jobs,) = database().execute("SELECT count(*) FROM jobs").fetchone()
    preparing = {"preparing": True} if current_app.config.get("PREPARING") else {}
    return {"status": "ok", "edition": EDITION, "jobs": jobs, **preparing}
