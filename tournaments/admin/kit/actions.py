"""The one kind of page that changes something: a form, whose answers are an action's arguments."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.contrib.admin.helpers import AdminForm
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tongist.core.problems import Invalid, Problem
from tournaments.admin.kit.pages import page, posted

Fields = Mapping[str, forms.Field]
Fieldsets = Sequence[tuple[str | None, dict[str, Any]]]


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
    if bound.is_valid():
        try:
            result = action(**bound.cleaned_data)
        except Invalid as invalid:
            names = (invalid.field, invalid.field.rpartition(".")[2])
            bound.add_error(next((name for name in names if name in bound.fields), None), invalid.reason)
        except Problem as problem:
            bound.add_error(None, problem.detail)
        else:
            if isinstance(result, HttpResponse):
                return result
            if done:
                messages.success(request, done)
            return redirect(then(result) if then else back)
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
