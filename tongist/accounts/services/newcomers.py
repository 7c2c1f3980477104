"""The account of someone whom only the provider knows, drawn from what it says of them."""

import secrets
from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db.models import Q

from tongist.accounts import names
from tongist.accounts.models import User
from tongist.accounts.services.accounts import draft_account
from tongist.accounts.services.provider import Person

# Never the address, since everyone can see a username.
NAMING_CLAIMS = ("preferred_username", "nickname", "name", "given_name")
NAMELESS = "player"
LONGEST_USERNAME = 30
NUMBERS_TRIED = 50


def draft_for(person: Person) -> User:
    email = _own_address(person)
    user = draft_account(
        _free_username(person), False, password=None, display_name=_name(person), email=email, bot=False
    )
    user.confirmed_email = user.email
    return user


def _free_username(person: Person) -> str:
    said = (person.says(claim) for claim in NAMING_CLAIMS)
    made = (
        names.username_from(name, LONGEST_USERNAME) for name in said if "@" not in names.clean_username(name)
    )
    stem = next(filter(None, made), NAMELESS)
    wanted = [stem, *(f"{stem}{number}" for number in range(2, NUMBERS_TRIED))]
    taken = set(User.objects.named(*wanted).values_list("username_key", flat=True))
    free = (name for name in wanted if names.username_key(name) not in taken)
    return next(free, f"{stem}-{secrets.token_hex(3)}")


def _name(person: Person) -> str:
    with suppress(ValidationError):
        names.refuse_address_within(person.says("name"))
        return person.says("name")[:150]
    return ""


def _own_address(person: Person) -> str:
    """Rosters find players by address, so a second account with one would make it name nobody."""
    email = person.says("email")
    if person.claims.get("email_verified") not in (True, "true") or len(email) > 254:
        return ""
    if email != names.clean_username(email) or not names.is_address(email):
        return ""
    return (
        ""
        if User.objects.filter(Q(email__iexact=email) | Q(confirmed_email__iexact=email)).exists()
        else email
    )
