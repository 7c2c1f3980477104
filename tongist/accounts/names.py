"""What a username may hold, and when two usernames are the same."""

import re
import unicodedata
from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

MAX_USERNAME_LENGTH = 150
PUNCTUATION = "@.+-_'"
AROUND_AN_ADDRESS = re.compile(r"[\s<>()\[\],;:\"]+")
# Joiners, fillers and variation selectors. Some scripts spell with them, but they cannot be seen, so they
# must not tell two names apart.
INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0100-\U000e01ef]"
)


def clean_username(typed: str) -> str:
    """The name as it is stored and shown. Phones type the apostrophe curly."""
    return unicodedata.normalize("NFKC", typed).replace("\u2019", "'").strip().strip("\ufeff\u200b")


def username_key(typed: str) -> str:
    """The form in which names are compared. The databases' own case folding knows little beyond ASCII."""
    return unicodedata.normalize("NFKC", INVISIBLE.sub("", clean_username(typed)).casefold())


def erased_names(account: UUID) -> list[str]:
    """What an erased account is called: the first that is free. No username may hold a `#`."""
    return [f"erased#{account.hex[:length]}" for length in (8, 32)]


def validate_username(username: str) -> None:
    visible = INVISIBLE.sub("", username)
    if not any(character.isalnum() for character in visible) or not all(map(_is_allowed, visible)):
        signs = " ".join(PUNCTUATION)
        raise ValidationError(
            _("Use letters or digits of any script, with no spaces and no signs but these: {signs}").format(
                signs=signs
            ),
            code="invalid",
        )


def username_from(name: str, longest: int) -> str:
    """What a username can hold of a name, which may be nothing."""
    words = ("".join(filter(_is_allowed, word)) for word in clean_username(name).split())
    username = clean_username("-".join(filter(None, words))[:longest]).strip(PUNCTUATION)
    return username if any(character.isalnum() for character in INVISIBLE.sub("", username)) else ""


def is_address(typed: str) -> bool:
    try:
        validate_email(clean_username(typed))
    except ValidationError:
        return False
    return typed.strip().isprintable()


def refuse_address(username: str) -> None:
    """For forms. Programs and older accounts may have such a name."""
    if is_address(username):
        raise ValidationError(
            _(
                "Everyone can see a username, so it cannot be an e-mail address. Choose another name. An "
                "address that is given below stays private, and works for logging in too."
            ),
            code="address",
        )


def refuse_address_within(name: str) -> None:
    """For the forms that take a person's or a team's public name."""
    if any(is_address(word.strip(".")) for word in AROUND_AN_ADDRESS.split(clean_username(name))):
        raise ValidationError(
            _("Everyone can see this name, so it cannot hold an e-mail address."), code="address"
        )


def _is_allowed(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN" or character in PUNCTUATION
