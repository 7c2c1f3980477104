"""The one exception by which a service refuses a request."""

import math

from django.utils.translation import gettext as _

from tongist.core import wording


class Problem(Exception):
    """A refusal with an HTTP status, a stable code and a detail that its reader can act on."""

    def __init__(self, status: int, code: str, detail: object) -> None:
        super().__init__(status, code, detail)
        self.status = status
        self.code = code
        self._detail = self.words = detail  # `words` can be put into another language.

    @property
    def detail(self) -> str:
        """It may be given as lazy text or a phrase, and is then in the language of whoever is refused."""
        return str(self._detail)

    def __str__(self) -> str:
        return self.detail


class Invalid(Problem):
    """A value of the wrong shape. `field` is a dotted path, such as `rules.tokens`."""

    def __init__(self, field: str, reason: object) -> None:
        super().__init__(400, "invalid", f"{field}: {reason}")
        self.field = field
        self.reason, self.words = str(reason), reason


class TooSoon(Problem):
    """A 429, which is sent with `Retry-After`."""

    def __init__(self, reason: object, seconds: float, code: str = "throttled") -> None:
        self.seconds = max(1, math.ceil(seconds))
        advice = _("Try again in {wait}.").format(wait=wording.wait(self.seconds))
        super().__init__(429, code, f"{reason} {advice}")
