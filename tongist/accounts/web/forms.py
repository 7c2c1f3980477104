from typing import Any
from uuid import uuid4

from django import forms
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator

from tongist.accounts.models import MAIL_SWITCHES, User
from tongist.accounts.names import MAX_USERNAME_LENGTH
from tongist.accounts.services.attempts import Guess
from tongist.accounts.services.tokens import MAX_PASSWORD_LENGTH
from tongist.accounts.web.login_guard import known_device
from tongist.core.api.throttling import client_address


class LogInForm(AuthenticationForm):
    """Shares its limit of attempts with the API's log-in. Its view needs `guard_login`."""

    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "The username or the password is wrong.",
    }

    def clean(self) -> dict[str, Any]:
        assert self.request
        name = self.cleaned_data.get("username", "")
        guess = Guess(name, client_address(self.request), known_device(self.request, name))
        guess.check()
        try:
            return super().clean()
        except ValidationError:
            guess.count_as_wrong()
            raise


class NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    def clean_new_password1(self) -> str:
        """A longer one could not be sent to the API's log-in."""
        password: str = self.cleaned_data["new_password1"]
        MaxLengthValidator(MAX_PASSWORD_LENGTH)(password)
        return password


class ResetForm(forms.Form):
    account = forms.CharField(label="E-mail address or username", max_length=254)


class SignUpForm(forms.Form):
    username = forms.CharField(
        max_length=MAX_USERNAME_LENGTH,
        help_text="In any script, with no spaces. Friends invite you by it.",
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
    )
    password = forms.CharField(
        max_length=MAX_PASSWORD_LENGTH,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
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
        help_texts = {"display_name": "Every page calls you by it. With none, they use your username."}


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=100, required=False)
    # Chosen with the form, so that sending it twice cannot make two tokens.
    token_id = forms.UUIDField(initial=uuid4, required=False, widget=forms.HiddenInput)


class MailForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["email", *MAIL_SWITCHES.values()]
