"""Whose language a page, an answer and a stream are in."""

import asyncio
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from django.test import Client
from django.utils.translation import gettext

from games.translation import Phrase, joined, listed, nphrase, number, ordinal, phrase
from tongist.accounts.models import User
from tongist.core import languages, wording
from tongist.core.streams.feeds import Batch
from tongist.core.streams.hub import Hub, Stream

NOT_FOUND = {"en": "Page not found", "es": "Página no encontrada", "fil": "Hindi makita ang pahina"}


def language_of(response):
    [code] = [code for code, words in NOT_FOUND.items() if words in response.text]
    assert f'<html lang="{code}"' in response.text
    assert (f"/words/{code}.js" in response.text) == (code != "en")
    return code


@pytest.mark.parametrize(
    ("accepted", "code"),
    [
        ("", "en"),
        ("es", "es"),
        ("es-419,es;q=0.9", "es"),
        ("de, ES-mx;q=0.5, en;q=0.4", "es"),
        ("en-PH,en;q=0.9,fil;q=0.8", "en"),
        ("fil-PH", "fil"),
        ("tl", "fil"),
        ("fi", "en"),
        ("es;q=0, de", "en"),
        ("../../etc;;;", "en"),
    ],
)
def test_a_visitors_page_follows_the_browser(client, db, accepted, code):
    response = client.get("/nothing/", headers={"Accept-Language": accepted})
    assert language_of(response) == code
    assert "Accept-Language" in response["Vary"]
    assert languages.current() == "en"


def test_the_account_comes_before_the_browser_and_the_address_before_both(ada):
    client = Client(headers={"Accept-Language": "es"})
    client.force_login(ada)
    assert language_of(client.get("/nothing/")) == "es"
    for code in ("fil", "en"):
        User.objects.update(language=code)
        assert language_of(client.get("/nothing/")) == code
    assert language_of(client.get("/nothing/?language=fil")) == "fil"


def test_the_api_is_english_unless_the_account_or_a_page_names_a_language(api, ada):
    def refusal(**headers):
        problem = api(ada).patch("/api/v1/me/", {"time_zone": "Mars"}, headers=headers).json()
        assert (problem["code"], problem["field"]) == ("invalid", "time_zone")
        return problem["errors"][0]["detail"].split()[0]

    assert refusal(accept_language="es") == "That"
    assert refusal(tongist_language="es") == "Eso"
    User.objects.update(language="fil")
    assert refusal(accept_language="es") == "Hindi"
    assert refusal(tongist_language="es") == "Eso"
    User.objects.update(language="withdrawn")
    assert refusal() == "That"


def test_scripts_get_their_catalogue(client, db):
    assert "Parte de esta" in client.get("/words/es.js").text
    assert client.get("/words/de.js").status_code == 404


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("en", ["Tue 1 Jan 2030, 20:00 Manila (UTC+8)", "12,345.7", "22nd", "a, b and c", "3 minutes"]),
        ("es", ["mar 1 ene 2030, 20:00 Manila (UTC+8)", "12\xa0345,7", "22.º", "a, b y c", "3 minutos"]),
        ("fil", ["Mar, Ene 1, 2030, 20:00 Manila (UTC+8)", "12,345.7", "ika-22", "a, b at c", "3 minuto"]),
    ],
)
def test_dates_numbers_and_lists_are_local(code, expected):
    with languages.override(code):
        time = wording.when(datetime(2030, 1, 1, 12, tzinfo=UTC), ZoneInfo("Asia/Manila"))
        assert [time, number(12345.67, 1), ordinal(22), listed("abc"), wording.wait(180)] == expected


def test_a_stored_phrase_is_read_in_any_language_and_its_values_stay_text():
    with languages.override("fil"):
        wait = nphrase("{count} hour", "{count} hours", 1)
        stored = joined([phrase("Try again in {wait}.", wait=wait), "Not allowed {0}"], " ").stored()
    with languages.override("es"):
        read = Phrase.from_stored(stored)
        assert str(read) == "Inténtalo de nuevo en 1 hora. Not allowed {0}"
        assert read.english == "Try again in 1 hour. Not allowed {0}"


def test_streams_that_are_read_together_keep_their_languages(db):
    def words():
        return gettext("Page not found").encode()

    class Feed:
        rest_seconds, subjects = 0, ()

        @classmethod
        def read_ahead(cls, feeds, shared):
            pass

        def read(self, shared):
            return Batch(shared(words))

    async def read(codes):
        hub = Hub()
        async with hub.running():
            return await asyncio.gather(*(hub.read(Stream(Feed(), None, code)) for code in codes))

    codes = ["fil", "en", "es", "fil", "en"]
    assert [batch.frames.decode() for batch in asyncio.run(read(codes))] == [
        NOT_FOUND[code] for code in codes
    ]
