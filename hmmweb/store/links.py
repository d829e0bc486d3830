"""A shared link stores what was shown, so it outlives the model and never changes.

To change what a view's links store, add a step to the `upgrades` of its `View`. A link's
version says how many of those steps it does not need.
"""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

from flask import abort

from hmmcore.model.editions import EDITION
from hmmweb.database.connection import database, insert, new_id
from hmmweb.database.room import require_room
from hmmweb.http.security import owner, rate_limit
from hmmweb.store import messages

LONGEST_TITLE = 60


@dataclass(frozen=True)
class SharedLink:
    id: str
    owner: str
    view: str
    payload: Any
    edition: str
    """The models of this edition gave the result."""

    @property
    def is_from_other_edition(self) -> bool:
        return self.edition != EDITION


class View(NamedTuple):
    """A view says how its links are shown: as a page at /r/<id>, and as JSON at /r/<id>.json."""

    page: Callable[[SharedLink], str]
    record: Callable[[SharedLink], Any] = attrgetter("payload")
    upgrades: Sequence[Callable[[Any], Any]] = ()
    """The nth takes a payload from version n to version n + 1."""
    title: Callable[[Any], str] = lambda payload: payload.get("text") or payload.get("model", "")
    """This says what to call a payload in its owner's list."""


VIEWS: dict[str, View] = {}
"""Each page that shares results adds its view here."""


def create(view: str, payload: Any) -> str:
    """Store JSON data, which may hold messages, and return the link's id.

    A model's id grants its use, so no view may show one that it stored.
    """
    rate_limit("shares")
    packed = zlib.compress(messages.dumps(payload).encode(), level=1)
    require_room(len(packed))
    link_id = new_id()
    version, title = len(VIEWS[view].upgrades) + 1, _title(view, payload)
    insert(
        "links",
        id=link_id,
        owner=owner(),
        view=view,
        payload=packed,
        version=version,
        title=title,
        edition=EDITION,
    )
    return link_id


def find(link_id: str) -> SharedLink:
    row = database().execute("SELECT * FROM links WHERE id = ?", [link_id]).fetchone() or abort(404)
    payload = messages.loads(zlib.decompress(row["payload"]))
    for upgrade in VIEWS[row["view"]].upgrades[row["version"] - 1 :]:
        payload = upgrade(payload)
    return SharedLink(link_id, row["owner"], row["view"], payload, row["edition"])


def owned(start: int, count: int) -> list[dict[str, str]]:
    """Return the id, view, title and date of some of this client's links, the newest first."""
    query = "SELECT id, view, title, created FROM links WHERE owner = ? ORDER BY rowid DESC"
    rows = database().execute(f"{query} LIMIT ? OFFSET ?", [owner(), count, start]).fetchall()
    # A link from before data folder 5 has no stored title.
    return [
        dict(row, title=row["title"] or _title(row["view"], find(row["id"]).payload))
        for row in rows
    ]


def _title(view: str, payload: Any) -> str:
    title = " ".join(VIEWS[view].title(payload)[: 10 * LONGEST_TITLE].split())
    return title if len(title) <= LONGEST_TITLE else title[: LONGEST_TITLE - 1] + "…"


def delete(link_id: str) -> None:
    if find(link_id).owner != owner():
        abort(403)
    database().execute("DELETE FROM links WHERE id = ?", [link_id])
