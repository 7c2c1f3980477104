from django import template

from tongist.core.keys import signing
from tongist.core.keys.signatures import fingerprint
from tournaments.audit.kinds import kind_in_words

register = template.Library()


@register.simple_tag
def key_fingerprint() -> str:
    return fingerprint(signing.public_key())


register.filter("in_words", kind_in_words)
