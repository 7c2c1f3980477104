"""Turns every failure into `application/problem+json` under /api/, and into an error page elsewhere."""

import logging
import math
import sys
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from typing import Any

import msgspec
from django.core import exceptions as django_errors
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.settings import api_settings

from tongist.core.api.error_pages import error_page
from tongist.core.db.faults import is_lasting, is_outage
from tongist.core.problems import Invalid, Problem, TooSoon

logger = logging.getLogger(__name__)

PROBLEM_JSON = "application/problem+json"
OUTAGE_RETRY_SECONDS = 2
MAX_REPORTED_FIELDS = 20
MAX_FIELD_LENGTH = 200

NOT_FOUND = Problem(
    404, "not_found", gettext_lazy("There is nothing at this address. Check the address and any id in it.")
)
TOO_LARGE = Problem(413, "too_large", gettext_lazy("The request's body is too large. Send less at a time."))
FORBIDDEN = Problem(403, "forbidden", gettext_lazy("Your account may not do this."))
FORM_EXPIRED = Problem(
    403,
    "form_expired",
    gettext_lazy(
        "Nothing was changed. Go back, reload the page and send it again. Your browser must accept this "
        "site's cookies."
    ),
)
SERVER_ERROR = Problem(
    500, "server_error", gettext_lazy("The server failed. Try again, and tell its operator if this lasts.")
)
LASTING_FAULT = Problem(
    500,
    "lasting_fault",
    gettext_lazy("The database refused this, and will do so each time. Tell the server's operator."),
)
UNAVAILABLE = Problem(
    503, "unavailable", gettext_lazy("The database cannot be used just now. Try again in a few seconds.")
)

# DRF's own words for these say what is wrong, but not what to do about it.
ADVICE = {
    "not_authenticated": gettext_lazy("Send your token in the header `Authorization: Bearer TOKEN`."),
    "not_acceptable": gettext_lazy(
        "This API answers in JSON. Send `Accept: application/json`, or no Accept header."
    ),
}


def handle_exception(error: Exception, context: Mapping[str, Any]) -> Response | None:
    """DRF's exception handler. What it does not know goes on to Django, which logs it and answers 500."""
    if isinstance(error, Invalid):
        return _invalid([error])
    if isinstance(error, exceptions.ValidationError):
        return _invalid(list(_flatten(error.detail, ())))
    problem = _as_problem(error, context)
    if problem is None:
        return None
    response = _problem_response(problem)
    if isinstance(error, exceptions.Throttled):
        response["Retry-After"] = _seconds_to_wait(error)
    return response


def handler400(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    if isinstance(exception, django_errors.RequestDataTooBig):
        return refuse(request, TOO_LARGE)
    if isinstance(exception, django_errors.TooManyFieldsSent):
        return refuse(request, Problem(400, "bad_request", _("The request has too many fields. Send fewer.")))
    if isinstance(exception, django_errors.DisallowedHost):
        detail = _(
            "This server does not answer to that host name. Use the address that its operator gave you."
        )
        return refuse(request, Problem(400, "unknown_host", detail))
    return refuse(request, Problem(400, "bad_request", _("The request could not be read. Check its form.")))


def handler403(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return refuse(request, Problem(403, FORBIDDEN.code, str(exception or "") or FORBIDDEN.detail))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refuse(request, FORM_EXPIRED)


def handler404(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return refuse(request, NOT_FOUND)


def handler500(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if is_outage(error):
        return refuse(request, UNAVAILABLE)
    return refuse(request, LASTING_FAULT if is_lasting(error) else SERVER_ERROR)


@csrf_exempt
def missing_slash(request: HttpRequest) -> HttpResponse:
    """Refuses where Django would redirect, because a client that follows a redirect drops the body."""
    return refuse(
        request, Problem(404, "not_found", _("Routes end in a slash. Try {path}/").format(path=request.path))
    )


def _as_problem(error: Exception, context: Mapping[str, Any]) -> Problem | None:
    match error:
        case Problem():
            return error
        case Http404():
            return NOT_FOUND
        case django_errors.PermissionDenied():
            return FORBIDDEN
        case django_errors.RequestDataTooBig():
            return TOO_LARGE
        case _ if is_outage(error):
            # No traceback: each request would add the same hundred lines, to a disk that may be full.
            logger.error("The database failed during a request: %s", str(error).partition("\n")[0])
            return UNAVAILABLE
        case exceptions.Throttled():
            return TooSoon(_("Too many requests."), _seconds_to_wait(error))
        case exceptions.MethodNotAllowed():
            allowed = ", ".join(context["view"].allowed_methods)
            return Problem(
                405,
                "method_not_allowed",
                _("{detail} This route takes {allowed}.").format(detail=error.detail, allowed=allowed),
            )
        case exceptions.UnsupportedMediaType():
            detail = _("Send the body as JSON, with the header `Content-Type: application/json`.")
            return Problem(415, "unsupported_media_type", detail)
        case exceptions.PermissionDenied():
            return Problem(403, FORBIDDEN.code, str(error.detail))
        case exceptions.APIException():
            code = getattr(error.detail, "code", None) or error.default_code
            return Problem(error.status_code, code, ADVICE.get(code, str(error.detail)))
    return None


def _seconds_to_wait(error: exceptions.Throttled) -> int:
    return max(1, math.ceil(getattr(error, "wait", None) or 0))


def _flatten(detail: object, path: tuple[str, ...]) -> Iterator[Invalid]:
    if isinstance(detail, Mapping):
        for key, inner in detail.items():
            yield from _flatten(
                inner, path if key == api_settings.NON_FIELD_ERRORS_KEY else (*path, str(key))
            )
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _flatten(inner, path if isinstance(inner, str) else (*path, str(index)))
    else:
        yield Invalid(".".join(path)[:MAX_FIELD_LENGTH] or "body", str(detail))


def _invalid(faults: list[Invalid]) -> Response:
    faults = faults[:MAX_REPORTED_FIELDS] or [Invalid("body", _("This is not valid."))]
    return _problem_response(
        Problem(400, "invalid", " ".join(fault.detail for fault in faults)),
        field=faults[0].field,
        errors=[{"field": fault.field, "detail": fault.reason} for fault in faults],
    )


def _document(problem: Problem) -> dict[str, object]:
    return {
        "type": "about:blank",
        "title": HTTPStatus(problem.status).phrase,
        "status": problem.status,
        "code": problem.code,
        "detail": problem.detail,
    }


def _headers(problem: Problem) -> dict[str, str]:
    if problem.status == HTTPStatus.UNAUTHORIZED:
        return {"WWW-Authenticate": "Bearer"}
    if problem.status == HTTPStatus.SERVICE_UNAVAILABLE:
        return {"Retry-After": str(OUTAGE_RETRY_SECONDS)}
    if isinstance(problem, TooSoon):
        return {"Retry-After": str(problem.seconds)}
    return {}


def _problem_response(problem: Problem, **extra: object) -> Response:
    body = _document(problem) | extra
    return Response(body, status=problem.status, headers=_headers(problem), content_type=PROBLEM_JSON)


def refuse(request: HttpRequest, problem: Problem) -> HttpResponse:
    """For code outside DRF's views."""
    headers = _headers(problem)
    if not request.path_info.startswith("/api/"):
        return error_page(request, problem, headers)
    document = _invalid([problem]).data if isinstance(problem, Invalid) else _document(problem)
    return HttpResponse(msgspec.json.encode(document), PROBLEM_JSON, problem.status, headers=headers)
