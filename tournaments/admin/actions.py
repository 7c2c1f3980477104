"""A page that asks for one service's remaining arguments, or only asks whether to go ahead."""

from collections.abc import Callable, Mapping
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from tournaments.admin.pages import actor_of, form_page, posted


def ask(
    request: HttpRequest,
    service: Callable[..., object],
    subject: object,
    fields: Mapping[str, forms.Field],
    back: str,
    **context: Any,
) -> HttpResponse:
    """Calls `service(actor, subject, **answers)` and returns to `back`. The context is `form_page`'s."""
    form = forms.Form(posted(request))
    form.fields.update(fields)

    def submit(answers: dict[str, Any]) -> str:
        service(actor_of(request), subject, **answers)
        return back

    return form_page(request, form, submit, back=back, **context)
