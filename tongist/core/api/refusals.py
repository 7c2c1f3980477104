"""Answers a `Problem` from anywhere, and says when to come back if it is a matter of time."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse
from rest_framework.response import Response

from tongist.core.api import errors
from tongist.core.problems import Problem, TooSoon


def handle_exception(error: Exception, context: Mapping[str, Any]) -> Response | None:
    response = errors.handle_exception(error, context)
    if response is not None and isinstance(error, TooSoon):
        response["Retry-After"] = error.seconds
    return response


def refuse(request: HttpRequest, problem: Problem) -> HttpResponse:
    """For code outside DRF's views: JSON under /api/, and a page elsewhere."""
    response = errors._answer(request, problem)
    if isinstance(problem, TooSoon):
        response["Retry-After"] = problem.seconds
    return response
