import math
from typing import Any
from uuid import uuid4

from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from tongist.accounts.models import MAIL_SWITCHES, User
from tongist.accounts.names import MAX_USERNAME_LENGTH
from tongist.core.api.throttling import take_password_attempt
from tongist.core.pages import posted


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


class CountedForm(forms.Form):
    """Each sending counts as an attempt at a password."""

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(posted(request))
        self.request = request

    def clean(self) -> None:
        _count_attempt(self.request)


class ResetForm(CountedForm):
    account = forms.CharField(label="E-mail address or username", max_length=254)


class SignUpForm(CountedForm):
    username = forms.CharField(
        max_length=MAX_USERNAME_LENGTH,
        help_text="In any script, with no spaces. Friends invite you by it.",
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
    )
    password = forms.CharField(
        max_length=1024, strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )
    display_name = forms.CharField(
        label="Your name (optional)", max_length=150, required=False, help_text="Shown in standings."
    )
    email = forms.EmailField(
        label="E-mail address (optional)",
        max_length=254,
        required=False,
        help_text="For word of your tables, and to reset your password. Other players never see it.",
    )


class DetailsForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["display_name", "email"]
        labels = {"display_name": "Your name"}
        help_texts = {"display_name": "Shown in ratings, and in the tournaments that you enter from now on."}


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=100, required=False)
    # Chosen with the form, so that sending it twice cannot make two tokens.
    token_id = forms.UUIDField(initial=uuid4, required=False, widget=forms.HiddenInput)


class MailForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["email", *MAIL_SWITCHES.values()]


def _count_attempt(request: HttpRequest) -> None:
    if wait := take_password_attempt(request):
        raise ValidationError(f"Too many attempts. Try again in {math.ceil(wait)} s.", code="throttled")
