"""A league's colour: read as people type it, and made into shades on which text stays readable."""

import re
import unicodedata

from django.utils.translation import gettext as _
from PIL import ImageColor

from tongist.core.problems import Invalid

RGB = tuple[int, ...]

LONGEST_TYPED = 40
BARE_HEX = re.compile(r"(?:#|0x)?((?:[0-9a-f]{3}){1,2})(?:ff)?")
THREE_NUMBERS = re.compile(r"(?:rgba?)?\(?(\d+%?)[ ,;]+(\d+%?)[ ,;]+(\d+%?)(?:[ ,/]+1)?\)?")
HSL = re.compile(r"hsl\(([\d.]+)(?:deg)?[ ,]+([\d.]+%)[ ,]+([\d.]+%)\)")
# Each shade is at most as light as the green that it replaces in site.css, so no text on it loses contrast,
# and nor does text in it, which is always on paper.
LIGHTEST = {"--felt-light": 0.07, "--felt": 0.04, "--backdrop": 0.018}
# At this luminance black and white are equally readable, each at 4.58 to 1.
MIDDLE = 0.179


def read(typed: str) -> str:
    """As `#rrggbb`. Blank stays blank."""
    if not typed.strip():
        return ""
    try:
        return _hex(_parsed(typed))
    except ValueError:
        advice = _("That is not a colour. Give one such as #1a5fb4, rgb(26, 95, 180) or navy.")
        raise Invalid("colour", advice) from None


def shades(colour: str) -> dict[str, str]:
    """By the names of the stylesheets' variables."""
    rgb = ImageColor.getrgb(colour)
    darker = {name: _hex(_darkened(rgb, lightest)) for name, lightest in LIGHTEST.items()}
    return {"--club": colour, "--on-club": "#000000" if luminance(rgb) > MIDDLE else "#ffffff", **darker}


def luminance(rgb: RGB) -> float:
    """As WCAG 2 defines it."""
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in (v / 255 for v in rgb)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _parsed(typed: str) -> RGB:
    if len(typed.strip()) > LONGEST_TYPED:
        raise ValueError
    text = unicodedata.normalize("NFKC", typed).lower().strip().strip(";\"'“”")
    text = re.sub(r"\s*([()#])\s*", r"\1", text)
    if found := THREE_NUMBERS.fullmatch(text):
        text = "rgb({},{},{})".format(*found.groups())
    elif found := HSL.fullmatch(text):
        text = "hsl({},{},{})".format(*found.groups())
    elif found := BARE_HEX.fullmatch(text):
        text = f"#{found[1]}"
    rgb = ImageColor.getrgb(re.sub(r"\s|(?<=[a-z])-", "", text))[:3]
    if not all(0 <= value <= 255 for value in rgb):
        raise ValueError
    return rgb


def _darkened(rgb: RGB, lightest: float) -> RGB:
    steps = (tuple(value * percent // 100 for value in rgb) for percent in range(100, -1, -1))
    return next(step for step in steps if luminance(step) <= lightest)


def _hex(rgb: RGB) -> str:
    return f"#{bytes(rgb).hex()}"
