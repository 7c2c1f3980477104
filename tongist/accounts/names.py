"""What a username may hold, and when two usernames are the same."""

import unicodedata

from django.core.exceptions import ValidationError

MAX_USERNAME_LENGTH = 150
PUNCTUATION = "@.+-_'"
# Persian and several Indic scripts spell with these, but they cannot be seen, so they tell no names apart.
JOINERS = "\u200c\u200d"


def clean_username(typed: str) -> str:
    """The name as it is stored and shown. Phones type the apostrophe curly."""
    return unicodedata.normalize("NFKC", typed).replace("\u2019", "'").strip().strip("\ufeff\u200b")


def username_key(typed: str) -> str:
    """The form in which names are compared. The databases' own case folding knows little beyond ASCII."""
    visible = "".join(character for character in clean_username(typed) if character not in JOINERS)
    return unicodedata.normalize("NFKC", visible.casefold())


def is_well_formed(username: str) -> bool:
    return any(character.isalnum() for character in username) and all(
        unicodedata.category(character)[0] in "LMN" or character in PUNCTUATION + JOINERS
        for character in username
    )


def validate_username(username: str) -> None:
    if not is_well_formed(username):
        signs = " ".join(PUNCTUATION)
        raise ValidationError(
            f"Use letters or digits of any script, with no spaces, and no signs but ({signs}).",
            code="invalid",
        )
