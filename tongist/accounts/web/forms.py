import math
from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from tongist.accounts.models import MAIL_SWITCHES, User
from tongist.core.api.throttling import take_password_attempt


class LogInForm(AuthenticationForm):
    """Shares its allowance of attempts with the API's log-in."""

    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "The username or the password is wrong.",
    }

    def clean(self) -> dict[str, Any]:
        if self.request:
            _count_attempt(self.request)
        return super().clean()


class ResetForm(forms.Form):
    account = forms.CharField(label="E-mail address or username", max_length=254)

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.request = request

    def clean(self) -> None:
        _count_attempt(self.request)


class MailForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["email", *MAIL_SWITCHES.values()]


def _count_attempt(request: HttpRequest) -> None:
    if wait := take_password_attempt(request):
        raise ValidationError(f"Too many attempts. Try again in {math.ceil(wait)} s.", code="throttled")
