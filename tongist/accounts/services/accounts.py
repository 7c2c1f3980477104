from collections.abc import Iterable

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tongist.accounts.models import User
from tongist.accounts.names import username_key
from tongist.accounts.services import addresses
from tongist.accounts.services.guards import hold_login
from tongist.accounts.signals import renamed
from tongist.core import languages, zones
from tongist.core.db.transactions import write_transaction
from tongist.core.problems import Invalid, Problem

MAX_NAMES_REPORTED = 20
BATCH = 500
ACTIVE_STAFF = Q(is_active=True) & (Q(is_organiser=True) | Q(is_superuser=True))


def create_account(
    name: str,
    organiser: bool = False,
    *,
    password: str | None = None,
    display_name: str = "",
    email: str = "",
    bot: bool = False,
) -> User:
    """The installation's first organiser is also its superuser. With no password, a login link sets one.

    The caller vouches for the address. People who sign themselves up go through `register`.
    """
    user = draft_account(name, organiser, password=password, display_name=display_name, email=email, bot=bot)
    user.confirmed_email = user.email
    return save_account(user)


def register(user: User) -> User:
    """Saves the draft of someone's own account, whose address they must then confirm."""
    with write_transaction():
        addresses.offer_link(save_account(user))
    return user


def draft_account(
    name: str, organiser: bool, *, password: str | None, display_name: str, email: str, bot: bool
) -> User:
    """A checked account, not yet saved. Hashing a password is slow, so it is kept out of the transaction."""
    user = User(
        username=name,
        display_name=display_name.strip(),
        email=User.objects.normalize_email(email.strip()),
        is_organiser=organiser,
        is_bot=bot,
    )
    try:
        user.clean_fields(exclude=["password"])
        user.clean()
    except ValidationError as error:
        field, reasons = next(iter(error.message_dict.items()))
        raise Invalid(field, " ".join(reasons)) from None
    if password is not None:
        check_new_password(user, password)
    user.set_password(password)
    return user


def check_new_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Invalid("password", " ".join(error.messages)) from None


def refuse_house_bot(user: User) -> None:
    """Whoever got into one would see its hand at every table."""
    if user.is_house_bot:
        raise Problem(
            409,
            "house_bot",
            _("{name} is a house bot. The server plays it, and nobody can log in.").format(name=user),
        )


def refuse_erased(user: User) -> None:
    if user.erased_at:
        raise Problem(
            409,
            "account_erased",
            _("The account {name} was erased, and cannot be used again.").format(name=user),
        )


def hold_unerased(accounts: Iterable[User]) -> None:
    """Refuses an erased account, and keeps these from being erased until the transaction ends."""
    ids = sorted(account.id for account in accounts)
    for start in range(0, len(ids), BATCH):
        batch = User.objects.filter(id__in=ids[start : start + BATCH]).order_by("id")
        if any(batch.select_for_update(no_key=True).values_list("erased_at", flat=True)):
            refuse_erased(batch.exclude(erased_at=None)[0])


def save_account(user: User) -> User:
    try:
        with write_transaction():
            user.is_superuser = user.is_organiser and not User.objects.filter(ACTIVE_STAFF).exists()
            user.save(force_insert=True)
    except IntegrityError:
        raise Invalid("username", _("The name {username} is taken.").format(username=user.username)) from None
    return user


def change_profile(
    user: User,
    display_name: str | None = None,
    email: str | None = None,
    *,
    time_zone: str | None = None,
    language: str | None = None,
    **mail_switches: bool,
) -> None:
    """A new address is pending until it is confirmed. An empty `time_zone` or `language` is none."""
    zone = time_zone and zones.checked_name(time_zone)
    code = language and languages.checked_code(language)
    changes = {"display_name": display_name, "time_zone": zone, "language": code, **mail_switches}
    given = {field: value for field, value in changes.items() if value is not None}
    with write_transaction():
        unerased = User.objects.filter(pk=user.pk, erased_at=None)
        unerased.update(**given)  # First, so that mail about the address is in the new language.
        if email is not None and unerased.exists():
            addresses.change_address(hold_login(user), User.objects.normalize_email(email))
        was = user.name
        user.refresh_from_db()
        if user.name != was:
            renamed.send(User, account=user, was=was)


def set_league_staff(user: User, is_league_staff: bool) -> None:
    user.is_league_staff = is_league_staff
    User.objects.filter(pk=user.pk).update(is_league_staff=is_league_staff)


def find_accounts(names: Iterable[str], field: str) -> list[User]:
    """The active accounts with these names, in order. `field` is what the refusal of an unknown one names."""
    typed = list(names)
    found = {user.username_key: user for user in User.objects.named(*typed).filter(is_active=True)}
    unknown = list(dict.fromkeys(name.strip() for name in typed if username_key(name) not in found))
    if unknown:
        listed = ", ".join(repr(name) for name in unknown[:MAX_NAMES_REPORTED])
        rest = len(unknown) - MAX_NAMES_REPORTED
        if rest > 0:
            reason = ngettext(
                "No account is named {names} or {count} more.",
                "No account is named {names} or {count} more.",
                rest,
            )
        else:
            reason = _("No account is named {names}.")
        raise Invalid(field, reason.format(names=listed, count=rest))
    return [found[username_key(name)] for name in typed]
