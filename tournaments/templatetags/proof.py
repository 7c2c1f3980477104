from django import template

from tongist.core.keys import signing
from tongist.core.keys.signatures import fingerprint

register = template.Library()


@register.simple_tag
def key_fingerprint() -> str:
    return fingerprint(signing.public_key())


@register.filter
def in_words(kind: str) -> str:
    return kind.replace("_", " ")
