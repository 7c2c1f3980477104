"""A refusal as a page, for someone in a browser: in the site's frame, with its cause and what to do."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy

from tongist.core.problems import Problem
from tongist.core.wording import Text

SEND_AGAIN = gettext_lazy(
    "Reload this page to try again. If it sends a form again, that is still done only once."
)
# A heading, and what the problem's own detail leaves out. By the problem's code, or else by its status.
WORDS: dict[str | int, tuple[Text, Text]] = {
    "unknown_host": (gettext_lazy("This is not the server's address"), ""),
    "form_expired": (
        gettext_lazy("This form has expired"),
        gettext_lazy(
            "If this keeps happening, the server's operator should check that TONGIST_URL is the address in "
            "your browser."
        ),
    ),
    "lasting_fault": (gettext_lazy("Something went wrong"), ""),
    "sent_already": (gettext_lazy("Sent already"), ""),
    "link_ended": (gettext_lazy("This link has ended"), ""),
    "not_entered": (gettext_lazy("You have no table here"), ""),
    "busy": (gettext_lazy("Back in a moment"), gettext_lazy("This page tries again by itself.")),
    400: (gettext_lazy("That could not be read"), gettext_lazy("Go back, reload the page and try again.")),
    403: (gettext_lazy("Not allowed"), gettext_lazy("Ask an organiser, or log in with another account.")),
    404: (
        gettext_lazy("Page not found"),
        gettext_lazy("A private league's pages show only to its members, once they have logged in."),
    ),
    405: (gettext_lazy("This page cannot do that"), ""),
    413: (gettext_lazy("Too much at once"), gettext_lazy("Go back, and send a smaller file or less text.")),
    414: (
        gettext_lazy("The address is too long"),
        gettext_lazy("Go back, and try a shorter search or link."),
    ),
    429: (gettext_lazy("Please wait a moment"), SEND_AGAIN),
    431: (gettext_lazy("The browser sent too much"), ""),
    500: (gettext_lazy("Something went wrong"), SEND_AGAIN),
    503: (gettext_lazy("Back in a moment"), SEND_AGAIN),
}
OTHER_TITLES = {401: gettext_lazy("Unauthorized"), 409: gettext_lazy("Conflict"), 410: gettext_lazy("Gone")}
MENDED_BY_LOGGING_IN = ("forbidden", "not_found")


def error_page(request: HttpRequest, problem: Problem, headers: dict[str, str]) -> HttpResponse:
    """Drawn without the request, whose user would need the database that may have just failed."""
    plain = OTHER_TITLES.get(problem.status, HTTPStatus(problem.status).phrase), ""
    title, advice = WORDS.get(problem.code) or WORDS.get(problem.status, plain)
    context = {"problem": problem, "title": title, "advice": advice}
    if problem.code in MENDED_BY_LOGGING_IN:
        context["after_log_in"] = request.path
    if problem.status == HTTPStatus.INTERNAL_SERVER_ERROR:
        context["request_id"] = getattr(request, "id", "")
    return HttpResponse(render_to_string("core/error.html", context), status=problem.status, headers=headers)
