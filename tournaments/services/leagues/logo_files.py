"""Makes a small PNG of an uploaded picture. Nothing of the upload is kept but its pixels."""

from contextlib import suppress
from io import BytesIO
from typing import NewType

from django.utils.translation import gettext as _
from PIL import Image, ImageCms, ImageOps, ImageStat, UnidentifiedImageError

from tongist.core.problems import Invalid

Png = NewType("Png", bytes)

MOST_MEGABYTES, MOST_MEGAPIXELS = 5, 25
MOST_BYTES = MOST_MEGABYTES * 2**20
LONGEST_SIDE = 400
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP")
# Pages show a logo on white, where one that was drawn in white for a dark page would vanish.
NEARLY_WHITE, DARK = 225, "#1d2622"


def too_large() -> Invalid:
    return Invalid(
        "file", _("The picture is over {most} MB. Save a smaller copy.").format(most=MOST_MEGABYTES)
    )


def read(data: bytes) -> Png:
    """It takes a moment, so call it before taking any lock."""
    if len(data) > MOST_BYTES:
        raise too_large()
    try:
        with Image.open(BytesIO(data), formats=FORMATS) as image:
            if image.width * image.height > MOST_MEGAPIXELS * 10**6:  # Only the header has been read.
                raise Image.DecompressionBombError
            small = _shrunk(image)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        advice = _("The picture has over {most} million pixels. Save a smaller copy.")
        raise Invalid("file", advice.format(most=MOST_MEGAPIXELS)) from None
    except UnidentifiedImageError:
        advice = _(
            "This is not a PNG, JPEG, WebP, GIF or BMP picture. Save an SVG, PDF or HEIC file as PNG first."
        )
        raise Invalid("file", advice) from None
    except (OSError, SyntaxError, ValueError):
        raise Invalid("file", _("The picture is damaged or cut short. Save it again.")) from None
    written = BytesIO()
    Image.frombytes("RGBA", small.size, _visible_on_white(small).tobytes()).save(written, "PNG")
    return Png(written.getvalue())


def _shrunk(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    image.draft(None, (2 * LONGEST_SIDE, 2 * LONGEST_SIDE))  # A JPEG is then never decoded at its full size.
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):  # Converting 16 bits of grey would clip them to white.
        image = image.convert("I").point(lambda value: value * (1 / 257)).convert("L")
    if image.mode not in ("RGB", "RGBA", "CMYK") or "transparency" in image.info:
        image = image.convert("RGBA")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    if profile:
        with suppress(ImageCms.PyCMSError):  # A broken profile, or one for other channels, is ignored.
            mode = "RGBA" if image.mode == "RGBA" else "RGB"
            to = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, BytesIO(profile), to, outputMode=mode) or image
    return image.convert("RGBA")


def _visible_on_white(image: Image.Image) -> Image.Image:
    alpha = image.getchannel("A")
    if alpha.getbbox() is None:
        raise Invalid("file", _("The picture is wholly transparent."))
    if ImageStat.Stat(image.convert("L"), alpha).extrema[0][0] < NEARLY_WHITE:
        return image
    return Image.alpha_composite(Image.new("RGBA", image.size, DARK), image)
