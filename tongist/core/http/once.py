"""A form that is sent twice is done once, and the second sending gets the answer to the first."""

from contextlib import suppress
from http import HTTPStatus

from django.db import InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy

from tongist.core.api.errors import UNAVAILABLE, refuse
from tongist.core.db import watchdog
from tongist.core.http import submissions
from tongist.core.http.content_policy import Handler
from tongist.core.http.sent_forms import SentForm, is_a_sent_form
from tongist.core.models import Submission
from tongist.core.problems import Problem

# The key of the ASGI scope that tells the server to ask again soon, so that no thread has to wait.
STILL_AT_WORK = "tongist.still_at_work"

SENT_ALREADY = Problem(
    409,
    "sent_already",
    gettext_lazy(
        "This form was sent already, so it was not sent again. Check that it took effect. To send it "
        "again, go back and reload the page first."
    ),
)


def send_forms_once(get_response: Handler) -> Handler:
    """Stands outside the middleware for sessions, CSRF and messages, whose cookies are part of an answer."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not is_a_sent_form(request):
            return get_response(request)
        if watchdog.database_is_hung():
            return refuse(request, UNAVAILABLE)
        form = SentForm(request)
        if first := submissions.find_recent(form.key):
            return _answer_again(request, form, first)
        return _carry_out(request, form, get_response)

    return middleware


def _carry_out(request: HttpRequest, form: SentForm, get_response: Handler) -> HttpResponse:
    attempt = submissions.Attempt(form.key, form.browser)
    try:
        with connection.execute_wrapper(attempt):
            response = get_response(request)
    except submissions.Overtaken:
        return _answer_again(request, form, submissions.find(form.key))
    failed = response.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR
    if failed and not attempt.has_written:
        return response
    with suppress(OperationalError, InterfaceError):  # This answer may be the only showing of a token.
        first = submissions.find(form.key)
        if first and first.attempt != attempt.id:
            # The other's work may be just why this one was refused, as with a name that is now taken.
            return _answer_again(request, form, first)
        if first:
            attempt.finish(b"" if failed or response.streaming else form.seal(response))
    return response


def _answer_again(request: HttpRequest, form: SentForm, first: Submission | None) -> HttpResponse:
    if first and first.answer is None:
        request.META.get("asgi.scope", {})[STILL_AT_WORK] = True
    elif first and first.answer and (response := form.unseal(bytes(first.answer))):
        return response
    return refuse(request, SENT_ALREADY)
