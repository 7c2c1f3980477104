"""The languages on offer, and the one that is being written in. Each is known by its code in `LANGUAGES`."""

from contextlib import AbstractContextManager

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation.trans_real import parse_accept_lang_header

from tongist.core.problems import Invalid

ENGLISH = "en"
# A page's scripts name its language in this header. The API ignores `Accept-Language`, which programs
# send without meaning to.
HEADER = "Tongist-Language"
ALIASES = {"tl": "fil"}  # Some browsers call Filipino by Tagalog's code.


def choices() -> list[tuple[str, str]]:
    """Each is named in itself, so that its readers find it from any other."""
    return list(settings.LANGUAGES)


def named(typed: str) -> str | None:
    """However it was typed, and with or without a region, as in `es-MX`."""
    whole = typed.strip().lower().replace("_", "-")
    bare = whole.partition("-")[0]
    codes = {name.lower(): code for code, name in settings.LANGUAGES}
    codes |= {code: code for code in codes.values()}
    return codes.get(whole) or codes.get(ALIASES.get(bare, bare))


def checked_code(typed: str) -> str:
    if code := named(typed):
        return code
    codes = ", ".join(code for code, __ in settings.LANGUAGES)
    raise Invalid("language", _("That language is not on offer. Give one of {codes}.").format(codes=codes))


def of_browser(accept_language: str) -> str:
    wanted = (named(tag) for tag, weight in parse_accept_lang_header(accept_language) if weight)
    return next(filter(None, wanted), ENGLISH)


def current() -> str:
    code = translation.get_language()
    return ENGLISH if code in (None, settings.LANGUAGE_CODE) else code


def activate(code: str) -> None:
    """Until the request ends."""
    translation.activate(_locale(code))


def override(code: str) -> AbstractContextManager[None]:
    return translation.override(_locale(code))


def english() -> AbstractContextManager[None]:
    """For words that are stored or signed."""
    return override(ENGLISH)


def _locale(code: str) -> str:
    """A stored code may be of a language that is no longer on offer."""
    return code if code != ENGLISH and code in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE
