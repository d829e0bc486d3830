"""A failure is answered as JSON for the API, as a fragment for htmx, and else as a page."""

from io import BytesIO
from typing import Any

from flask import (
    Flask,
    Response,
    jsonify,
    make_response,
    redirect,
    render_template,
    request,
    send_file,
    url_for,
)
from flask.json.provider import DefaultJSONProvider
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from werkzeug.exceptions import HTTPException

from hmmcore.errors import InputError, LimitError, Message
from hmmweb.http.i18n import translate

ABOVE_THE_TARGET = {"HX-Reswap": "afterbegin", "HX-Reselect": ".notice"}
"""These headers put a notice above what htmx would replace, so that nothing typed there is lost."""


def init_app(app: Flask) -> None:
    app.json = _ReadableJSON(app)
    app.register_error_handler(InputError, _refuse_input)
    app.register_error_handler(HTTPException, _explain_http_error)


def wants_fragment() -> bool:
    return "HX-Request" in request.headers


def go_to(endpoint: str, **values: Any) -> ResponseReturnValue:
    """Lead to another page. Given a 303, htmx would put that page inside this one."""
    url = url_for(endpoint, **values)
    return ("", {"HX-Redirect": url}) if wants_fragment() else redirect(url, 303)


def status_of(error: InputError | None) -> int:
    """Return the status of a page that shows this refusal, or none."""
    return 200 if error is None else 413 if isinstance(error, LimitError) else 400


def attachment(content: bytes, name: str, mimetype: str | None = None) -> Response:
    return send_file(BytesIO(content), mimetype, as_attachment=True, download_name=name)


def kept_out_of_caches(response: Response) -> Response:
    response.cache_control.no_store = True
    return response


class _ReadableJSON(DefaultJSONProvider):
    """This JSON keeps Chinese and the order of keys, and translates the library's messages."""

    ensure_ascii = False
    sort_keys = False

    @staticmethod
    def default(value: Any) -> Any:
        if isinstance(value, Message):
            return translate(value)
        return DefaultJSONProvider.default(value)


def _refuse_input(error: InputError) -> Response:
    return _error_reply(translate(error), status_of(error))


def _explain_http_error(error: HTTPException) -> Response:
    stock = error.description == type(error).description
    response = _error_reply(_stock_message(error) if stock else str(error.description), error.code)
    response.headers.extend(header for header in error.get_headers() if header[0] != "Content-Type")
    return response


def _stock_message(error: HTTPException) -> str:
    match error.code:
        case 403:
            return _("Only its owner may do that.")
        case 404:
            return _("There is nothing at this address. It may have been deleted.")
        case 405:
            return _("This address does not take %(method)s requests.", method=request.method)
        case 413:
            limit = f"{(request.max_content_length or 0) / 2**20:,.4g}"
            return _("That is too much to send: the limit is %(limit)s MB.", limit=limit)
        case 500:
            return _("Something went wrong on the server. Please try again.")
    return _("The server could not understand the request.")


def _error_reply(message: str, status: int | None) -> Response:
    if request.path.startswith("/api/") or request.path.endswith(".json"):
        response = jsonify(error=message)
    elif wants_fragment():
        response = make_response(render_template("error_notice.html", message=message))
        response.headers.update(ABOVE_THE_TARGET)
    else:
        response = make_response(render_template("error.html", message=message, status=status))
    response.status_code = status or 500
    return response
