"""The admin's form page, for forms whose work is done by a service."""

from collections.abc import Callable, Sequence
from typing import Any, cast

from django import forms
from django.contrib import admin
from django.contrib.admin.helpers import AdminForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from tongist.accounts.models import User
from tongist.core.problems import Invalid, Problem

Fieldsets = Sequence[tuple[str | None, dict[str, Any]]]


def actor_of(request: HttpRequest) -> User:
    return cast(User, request.user)


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def page(request: HttpRequest, template: str, **context: Any) -> TemplateResponse:
    return TemplateResponse(
        request, f"admin/tournaments/{template}", admin.site.each_context(request) | context
    )


def form_page(
    request: HttpRequest,
    form: forms.Form,
    submit: Callable[[dict[str, Any]], str],
    fieldsets: Fieldsets | None = None,
    **context: Any,
) -> HttpResponse:
    """`submit` does the work and says where to go next. Its refusal is shown on the form."""
    if form.is_valid():
        try:
            return redirect(submit(form.cleaned_data))
        except Invalid as invalid:
            name = invalid.field.rpartition(".")[2]
            form.add_error(name if name in form.fields else None, invalid.reason)
        except Problem as problem:
            form.add_error(None, problem.detail)
    layout: Any = fieldsets or [(None, {"fields": list(form.fields)})]
    return page(request, "form.html", form=form, layout=AdminForm(form, layout, {}), **context)
