"""A league's logo and colour."""

import base64
import struct
import zlib
from io import BytesIO
from itertools import product

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import ExifTags, Image, ImageCms, ImageColor

from tests.tournaments.admin.desk import Desk
from tests.tournaments.events import SWISS, ok, refusal
from tongist.core.problems import Invalid
from tournaments.models import League, LeagueLogo
from tournaments.services.leagues import colours, logo_files

RED, BLUE = (200, 30, 30), (30, 30, 200)


def saved(image, kind="PNG", **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def flag(size=(40, 20)):
    """Red on the left, and blue on the right."""
    image = Image.new("RGB", size, BLUE)
    image.paste(RED, (0, 0, size[0] // 2, size[1]))
    return image


def logo_of(data):
    return Image.open(BytesIO(logo_files.read(data)))


def is_near(pixel, colour):
    return all(abs(one - other) < 12 for one, other in zip(pixel, colour, strict=False))


def claiming(width, height):
    """A PNG whose header gives this size."""
    data = saved(flag())
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize(
    ("mode", "kind", "options"),
    [
        ("RGB", "JPEG", {"progressive": True}),
        ("RGB", "MPO", {"save_all": True, "append_images": [Image.new("RGB", (8, 8))]}),
        ("CMYK", "JPEG", {}),
        ("RGB", "JPEG", {"icc_profile": b"broken"}),
        ("RGBA", "PNG", {"icc_profile": ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()}),
        ("P", "PNG", {}),
        ("P", "GIF", {"save_all": True, "append_images": [Image.new("P", (40, 20))]}),
        ("RGBA", "WEBP", {}),
        ("RGB", "BMP", {}),
    ],
)
def test_each_kind_of_picture_becomes_a_plain_png(mode, kind, options):
    logo = logo_of(saved(flag().quantize() if mode == "P" else flag().convert(mode), kind, **options))
    assert (logo.format, logo.size, logo.info) == ("PNG", (40, 20), {})
    assert is_near(logo.getpixel((4, 10)), (*RED, 255))


def test_a_phones_photo_is_turned_and_shrunk_and_forgets_its_camera():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Make] = 6, "Snapper"
    png = logo_files.read(saved(flag((2000, 1000)), "JPEG", exif=exif))
    logo = Image.open(BytesIO(png))
    assert (logo.size, b"Snapper" in png) == ((200, 400), False)
    assert is_near(logo.getpixel((100, 10)), RED)


def test_deep_grey_and_transparency_stay_and_a_white_logo_gets_a_dark_ground():
    assert is_near(logo_of(saved(Image.new("I;16", (4, 4), 32896))).getpixel((0, 0)), (128, 128, 128))
    assert logo_of(saved(flag(), transparency=BLUE)).getpixel((30, 10))[3] == 0
    white = Image.new("RGBA", (4, 4))
    white.putpixel((1, 1), (255, 255, 255, 255))
    assert logo_of(saved(white)).getpixel((0, 0)) == (29, 38, 34, 255)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', "Save an SVG"),
        (saved(flag(), "TIFF"), "not a PNG"),
        (b"", "not a PNG"),
        (saved(flag((400, 400)), "JPEG")[:1500], "damaged"),
        (saved(Image.new("RGBA", (4, 4))), "transparent"),
        (claiming(6000, 5000), "25 million pixels"),
        (claiming(100_000, 100_000), "25 million pixels"),
        (bytes(logo_files.MOST_BYTES + 1), "over 5 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_logo_is_refused_with_its_cause(data, cause):
    with pytest.raises(Invalid, match=cause):
        logo_files.read(data)


def test_a_colour_is_taken_as_people_type_it():
    ways = """#000080| 000080 |# 000080;|0x000080|#000080FF|Navy|"navy"|rgb(0, 0, 128)|RGB (0 0 128)|0, 0, 128
        |rgba(0, 0, 128, 1)|hsl(240deg 100% 25.1%)|\N{FULLWIDTH NUMBER SIGN}000080"""
    assert {colours.read(typed) for typed in ways.split("|")} == {"#000080"}
    assert [colours.read(typed) for typed in ("F00", "dark blue", " ")] == ["#ff0000", "#00008b", ""]
    for typed in ("#12345", "rgb(300, 0, 0)", "hsl(0, 900%, 50%)", "red; } a { b", "url(x)", "1" * 5000):
        with pytest.raises(Invalid, match="not a colour"):
            colours.read(typed)


def test_text_keeps_its_contrast_whatever_the_colour():
    def contrast(*pair):
        dark, light = sorted(colours.luminance(ImageColor.getrgb(colour)) for colour in pair)
        return (light + 0.05) / (dark + 0.05)

    assert contrast("#767676", "white") == pytest.approx(4.54, abs=0.01)
    for rgb in product((0, 60, 117, 119, 190, 255), repeat=3):
        shades = colours.shades(f"#{bytes(rgb).hex()}")
        assert contrast(shades["--club"], shades["--on-club"]) >= 4.5
        # Gold is the darkest text on the felt, and the projector's buttons on the backdrop.
        assert min(contrast(shades[name], "#e3b655") for name in colours.LIGHTEST) >= 4.5
        assert contrast(shades["--backdrop"], "#9db3a8") >= 4.5


def upload(image):
    return SimpleUploadedFile("logo.png", saved(image))


def test_over_rest_they_reach_every_public_page_and_can_be_taken_back(event, api, organiser, client):
    cup, owner = event(SWISS, entries=2), api(organiser)
    league = f"/api/v1/leagues/{cup.league}/"
    assert refusal(owner.patch(league, {"colour": "bluish"})) == "colour"
    assert refusal(owner.post(league + "logo/", {"file": "not base64!"})) == "file"
    assert ok(owner.patch(league, {"colour": "Navy"}))["colour"] == "#000080"
    old = ok(owner.post(league + "logo/", {"file": base64.b64encode(saved(flag((8, 8)))).decode()}))["logo"]
    address = ok(owner.post(league + "logo/", {"file": upload(flag())}, format="multipart"))["logo"]
    assert client.get(old).status_code == 404
    served = client.get(address)
    assert (served["Content-Type"], Image.open(BytesIO(served.content)).size) == ("image/png", (40, 20))
    assert "--club: #000080" in client.get("/colours/000080.css").text

    page, path = f"/tournaments/{cup.id}/", address.removeprefix("http://testserver")
    for shown in (page, f"{page}projector/", f"/embed{page}standings/", f"/leagues/{cup.league}/"):
        text = client.get(shown).text
        assert (f'src="{path}"' in text, "/colours/000080.css" in text) == (True, True), shown
    assert f'og:image" content="{address}"' in client.get(page).text

    ok(owner.patch(league, {"is_public": False, "colour": None}))
    assert client.get(address).status_code == 404
    client.force_login(organiser)
    assert "no-store" in client.get(address)["Cache-Control"]
    assert [owner.delete(league + "logo/").status_code for _ in range(2)] == [204, 204]
    assert (ok(owner.get(league))["logo"], LeagueLogo.objects.count()) == (None, 0)
    assert [line["text"] for line in ok(owner.get(league + "journal/"))["results"][:3]] == [
        "Removed the league's logo",
        "Changed the league: is public to False, colour to the usual one",
        "Gave the league a new logo",
    ]


def test_in_the_admin_a_fault_or_a_stale_form_saves_nothing(event, organiser):
    league = event(SWISS, entries=0).league
    desk, other = (Desk(organiser).open("league", league).click("Logo and colour") for _ in range(2))
    desk.send(colour="navy", file=SimpleUploadedFile("logo.svg", b"<svg/>"))
    assert "Save an SVG" in desk.text
    assert "not a colour" in desk.send(colour="bluish", file=upload(flag())).text
    assert League.objects.values_list("colour", "logo_digest").get() == ("", "")

    assert "are saved" in desk.send(colour="navy", file=upload(flag())).text
    assert "The logo has been changed" in other.send(colour="red", status=409).text
    assert "not both" in desk.send(remove="on", file=upload(flag())).text
    desk.send(remove="on", times=2)
    assert League.objects.values_list("colour", "logo_digest").get() == ("#000080", "")
