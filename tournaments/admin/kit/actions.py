"""The one kind of page that changes something: a form, whose answers are an action's arguments."""

from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256
from typing import Any, cast
from uuid import uuid4

from django import forms
from django.contrib import messages
from django.contrib.admin.helpers import AdminForm
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from tongist.core.http import submissions
from tongist.core.problems import Invalid, Problem
from tournaments.admin.kit.pages import page, posted

Fields = Mapping[str, forms.Field]
Fieldsets = Sequence[tuple[str | None, dict[str, Any]]]

SENT_ALREADY = "This form was sent already, so it was not sent again. Check that it took effect."


def action_page(
    request: HttpRequest,
    action: Callable[..., Any],
    form: forms.Form | Fields,
    back: str = "",
    *,
    then: Callable[[Any], str] | None = None,
    fieldsets: Fieldsets | None = None,
    template: str = "form.html",
    done: str = "",
    **context: Any,
) -> HttpResponse:
    """Calls `action(**answers)`, and shows its refusal on the form.

    `back` is where leaving the form leads. So does sending it, unless `then` makes an address of the action's
    result, or the action returns a page, such as a preview. `done` is said on the next page. The context
    takes `title`, `button`, and optionally `intro`, `warning` and `danger` (a red button).
    """
    bound = form if isinstance(form, forms.Form) else _form_of(request, form)

    def submit() -> str | HttpResponse:
        result = action(**bound.cleaned_data)
        if isinstance(result, HttpResponse):
            return result
        return then(result) if then else back

    if bound.is_valid():
        try:
            return _submit_once(request, submit, done, back)
        except Invalid as invalid:
            names = (invalid.field, invalid.field.rpartition(".")[2])
            bound.add_error(next((name for name in names if name in bound.fields), None), invalid.reason)
        except Problem as problem:
            bound.add_error(None, problem.detail)
    layout: Any = fieldsets or [(None, {"fields": [field.name for field in bound.visible_fields()]})]
    return page(
        request, template, form=bound, layout=AdminForm(cast(Any, bound), layout, {}), back=back, **context
    )


def model_fields(row: Model, names: Sequence[str], **options: Any) -> dict[str, forms.Field]:
    """They show the row's values."""
    fields = forms.fields_for_model(type(row), names, **options)
    for name, field in fields.items():
        field.initial = getattr(row, name)
    return fields


def _form_of(request: HttpRequest, fields: Fields) -> forms.Form:
    form = forms.Form(posted(request))
    form.fields.update(fields)
    return form


def _submit_once(
    request: HttpRequest, submit: Callable[[], str | HttpResponse], done: str, back: str
) -> HttpResponse:
    """A double click sends the same page twice. Each showing of a page has a CSRF token of its own."""
    token = request.POST.get("csrfmiddlewaretoken") or uuid4()
    sent = f"{token} {request.user.pk} {request.get_full_path()} {request.POST.urlencode()}"
    key = sha256(sent.encode()).hexdigest()
    if first := submissions.claim(key):
        if not first.led_to:  # It is still at work, or its process died.
            messages.warning(request, SENT_ALREADY)
        return redirect(first.led_to or back or reverse("admin:index"))
    try:
        outcome = submit()
    except Problem:
        # Only a refusal is sure to have changed nothing. A lost connection may have committed.
        submissions.release(key)
        raise
    if not isinstance(outcome, str):
        submissions.release(key)
        return outcome
    submissions.finish(key, outcome)
    if done:
        messages.success(request, done)
    return redirect(outcome)
