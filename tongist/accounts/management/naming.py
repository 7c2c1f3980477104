from django.core.management.base import CommandError

from tongist.accounts.models import User


def account_named(name: str) -> User:
    account = User.objects.named(name).first()
    if account is None:
        raise CommandError(f"No account is named {name!r}.")
    return account
