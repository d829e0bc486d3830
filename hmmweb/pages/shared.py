"""These routes show and delete a shared link, whichever view it came from."""

from flask import Blueprint, Response, jsonify, render_template
from flask.typing import ResponseReturnValue

from hmmweb.http.replies import go_to, wants_fragment
from hmmweb.http.security import owner
from hmmweb.store import links

blueprint = Blueprint("shared", __name__)
blueprint.add_app_template_global(lambda link: link.owner == owner(), "is_mine")


def announce(link_id: str) -> ResponseReturnValue:
    """Answer a Share button with the address to copy, or without htmx with the link's page."""
    if wants_fragment():
        return render_template("shared/made.html", link_id=link_id)
    return go_to("shared.show", link_id=link_id)


@blueprint.get("/r/<link_id>")
def show(link_id: str) -> str:
    link = links.find(link_id)
    return links.VIEWS[link.view].page(link)


@blueprint.get("/r/<link_id>.json")
def record(link_id: str) -> Response:
    link = links.find(link_id)
    return jsonify(links.VIEWS[link.view].record(link))


@blueprint.post("/r/<link_id>/delete")
def delete(link_id: str) -> str:
    links.delete(link_id)
    return render_template("shared/deleted.html")


@blueprint.after_request
def keep_out_of_search_engines(response: Response) -> Response:
    response.headers["X-Robots-Tag"] = "noindex"
    return response
