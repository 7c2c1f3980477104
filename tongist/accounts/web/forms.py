from functools import partial
from typing import Any
from uuid import uuid4

from django import forms
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator
from django.utils.html import format_html
from django.utils.timesince import timesince
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tongist.accounts.models import MAIL_SWITCHES, Token, User
from tongist.accounts.names import MAX_USERNAME_LENGTH, refuse_address, refuse_address_within
from tongist.accounts.services import provider
from tongist.accounts.services.credentials import authenticate
from tongist.accounts.services.tokens import MAX_PASSWORD_LENGTH
from tongist.accounts.web.login_guard import known_device
from tongist.core import languages, zones
from tongist.core.api.throttling import client_address
from tongist.core.problems import Problem, TooSoon
from tongist.core.wording import Text


class LogInForm(AuthenticationForm):
    """Shares its limit of attempts with the API's log-in. Its view needs `guard_login`."""

    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": gettext_lazy("The username or the password is wrong."),
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        name = self.fields["username"]
        name.label, name.max_length = _("Username or e-mail address"), 254  # type: ignore[attr-defined]
        name.widget.attrs["maxlength"] = 254

    def clean(self) -> dict[str, Any]:
        assert self.request
        if self.errors:
            return self.cleaned_data
        name, password = self.cleaned_data["username"], self.cleaned_data["password"]
        address = client_address(self.request)
        try:
            user = authenticate(name, password, address, partial(known_device, self.request))
        except TooSoon:
            raise
        except Problem as problem:
            raise ValidationError(problem.detail) from None
        if user is None:
            raise self.get_invalid_login_error()
        self.confirm_login_allowed(user)
        self.user_cache = user
        return self.cleaned_data


def _current_password(label: Text) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "current-password"})
    return forms.CharField(label=label, max_length=MAX_PASSWORD_LENGTH, strip=False, widget=widget)


def _described(token: Token) -> str:
    name = token.name or _("Unnamed")
    return _("{name}, made {time} ago").format(name=name, time=timesince(token.created_at))


class PasswordForm(forms.Form):
    password = _current_password(gettext_lazy("Your password"))


class NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(user, *args, **kwargs)
        self.identity = user.identity
        if identity := self.identity:
            # By its id, so that a stale page keeps no link but the one that it showed.
            self.fields["keep_identity"] = forms.MultipleChoiceField(
                label=_("Keep logging in with {provider}").format(provider=provider.name()),
                choices=[(identity.id, format_html('<bdi class="address">{}</bdi>', identity))],
                initial=[identity.id] if identity.made_account else [],
                required=False,
                widget=forms.CheckboxSelectMultiple,
                help_text=_("Tick it if this is you. Otherwise it is unlinked, and can no longer log in."),
                error_messages={"invalid_choice": _("The link has changed meanwhile. Choose again.")},
            )
        if tokens := list(user.tokens.all()):
            self.fields["keep_tokens"] = forms.MultipleChoiceField(
                label=_("Tokens to keep"),
                choices=[(token.id, _described(token)) for token in tokens],
                required=False,
                widget=forms.CheckboxSelectMultiple,
                help_text=_("Tick only one that you know, such as your bot's. Its holder can play as you."),
                error_messages={
                    "invalid_choice": _("A token that you ticked has been revoked. Choose again.")
                },
            )

    @property
    def keeps_single_log_in(self) -> bool | None:
        return bool(self.cleaned_data["keep_identity"]) if self.identity else None

    def clean_new_password1(self) -> str:
        """A longer one could not be sent to the API's log-in."""
        password: str = self.cleaned_data["new_password1"]
        MaxLengthValidator(MAX_PASSWORD_LENGTH)(password)
        return password


class FirstPasswordForm(NewPasswordForm):
    """Nothing is being taken back, so the tokens stay unless they are unticked."""

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(user, *args, **kwargs)
        self.fields.pop("keep_identity", None)
        self.initial["keep_tokens"] = list(user.tokens.values_list("id", flat=True))


class ChangePasswordForm(NewPasswordForm):
    old_password = _current_password(gettext_lazy("Old password"))
    field_order = ["old_password"]


class ResetForm(forms.Form):
    account = forms.CharField(label=gettext_lazy("E-mail address or username"), max_length=254)


class SignUpForm(forms.Form):
    username = forms.CharField(
        label=gettext_lazy("Username"),
        max_length=MAX_USERNAME_LENGTH,
        validators=[refuse_address],
        help_text=gettext_lazy(
            "Everyone can see it, and friends invite you by it. In any script, with no spaces."
        ),
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
    )
    password = forms.CharField(
        label=gettext_lazy("Password"),
        max_length=MAX_PASSWORD_LENGTH,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    display_name = forms.CharField(
        label=gettext_lazy("Your name (optional)"),
        max_length=150,
        required=False,
        validators=[refuse_address_within],
        help_text=gettext_lazy("Shown in standings."),
    )
    email = forms.EmailField(
        label=gettext_lazy("E-mail address (optional)"),
        max_length=254,
        required=False,
        help_text=gettext_lazy(
            "For word of your tables, to log in, and to reset your password once you confirm it. Other "
            "players never see it."
        ),
    )


def checked_display_name(form: forms.BaseForm) -> str:
    """A name from before the check does not hold up a change to something else."""
    name: str = form.cleaned_data["display_name"]
    if "display_name" in form.changed_data:
        refuse_address_within(name)
    return name


class DetailsForm(forms.ModelForm):  # type: ignore[type-arg]
    language = forms.ChoiceField(
        label=gettext_lazy("Language"),
        choices=lambda: [("", _("Not set")), *languages.choices()],
        required=False,
        help_text=gettext_lazy("For pages and mail. With none, they follow your browser."),
    )
    time_zone = forms.ChoiceField(
        widget=forms.Select({"translate": "no"}),
        label=gettext_lazy("Time zone"),
        choices=lambda: [("", _("Not set")), *zones.choices()],
        required=False,
        help_text=gettext_lazy(
            "For pages and mail. With none, pages follow your browser, and mail the league."
        ),
    )

    class Meta:
        model = User
        fields = ["display_name", "email", "language", "time_zone"]
        labels = {"display_name": gettext_lazy("Your name")}
        help_texts = {
            "display_name": gettext_lazy("Every page calls you by it. With none, they use your username.")
        }

    def clean_display_name(self) -> str:
        return checked_display_name(self)


class TokenForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("What is it for?"), max_length=100, required=False)
    # Chosen with the form, so that sending it twice cannot make two tokens.
    token_id = forms.UUIDField(initial=uuid4, required=False, widget=forms.HiddenInput)


class MailForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["email", *MAIL_SWITCHES.values()]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.instance.is_staff:
            del self.fields["mail_attention"]
