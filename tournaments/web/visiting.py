"""What the public pages share."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tongist.accounts.models import User

View = Callable[..., HttpResponse]


def public_page(view: View) -> View:
    """No cache may keep one: what it shows depends on who asks."""
    return never_cache(require_safe(view))


def reader_of(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None
