import math
from typing import Any

from django.contrib.auth.forms import AuthenticationForm
from django.core.exceptions import ValidationError

from tongist.core.api.throttling import take_password_attempt


class LogInForm(AuthenticationForm):
    """Shares its allowance of attempts with the API's log-in."""

    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "The username or the password is wrong.",
    }

    def clean(self) -> dict[str, Any]:
        if self.request and (wait := take_password_attempt(self.request)):
            raise ValidationError(f"Too many attempts. Try again in {math.ceil(wait)} s.", code="throttled")
        return super().clean()
