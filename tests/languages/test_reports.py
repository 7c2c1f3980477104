"""What is worked out once and read by many holds no reader's language."""

import json
from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import translation

from tests.languages.pseudo import PSEUDO, Reading, disguised, missed_in
from tests.tournaments.admin.desk import staff_member
from tests.tournaments.api.test_fixtures import LEAGUE, WEEKLY, address, events
from tests.tournaments.conftest import event  # noqa: F401
from tests.tournaments.events import KNOCKOUT, SWISS, account, ok
from tests.tournaments.log.test_words import told
from tongist.accounts.models import User
from tongist.core.keys import signing
from tongist.core.keys.signatures import fingerprint
from tournaments.audit.kinds import kind_in_words
from tournaments.audit.proof.wording import _DID
from tournaments.log import lines
from tournaments.services.reports import attention_mail
from tournaments.templatetags.play import figure


@pytest.fixture
def cup_of(event):  # noqa: F811
    return event


def test_every_line_and_override_is_told_in_the_readers_language(pseudo_language):
    with translation.override(pseudo_language):
        texts = [*map(told, lines.LINE_TYPES.values()), *map(kind_in_words, _DID)]
    assert missed_in(texts, {"Ada", "Ben", "Xia", "Yan", "May", "start", "seconds"}) == set()


def test_a_figure_is_not_kept_in_another_readers_language():
    with translation.override("es"):
        assert figure(1.5) == "1,50"
    assert figure(1.5) == "1.50"


@pytest.mark.slow
def test_a_calendar_follows_its_account_and_a_language_changes_no_event(
    cup_of, api, time_machine, pseudo_language
):
    time_machine.move_to(datetime(2030, 3, 18, tzinfo=UTC), tick=False)
    cup_of(LEAGUE, **WEEKLY).start()
    url = address(api, "p01")
    english = Client().get(url).content
    assert Client().get(url, headers={"Accept-Language": pseudo_language}).content == english
    User.objects.filter(id=account("p01").id).update(language=pseudo_language)
    found = [(disguised("against") in one["summary"], one["sequence"]) for one in events(url)]
    assert found == [(True, 0)] * 3


@pytest.mark.slow
def test_exports_are_english_and_their_refusals_are_not(cup_of, pseudo_language):
    cup = cup_of(SWISS | {"rounds": 1, "advance": 2}, KNOCKOUT, away_limit=1, entries=5)
    cup.do(cup.entry("p05") + "away/", rounds=[1])
    cup.start().play_to_the_end()
    routes = [f"exports/{what}/csv/" for what in ("standings", "stages", "seatings", "results")]
    english = [cup.get(route).content for route in routes]
    assert b"Final" in english[2]
    ok(cup.client("organiser").patch("/api/v1/me/", {"language": pseudo_language}))
    assert [cup.get(route).content for route in routes] == english
    assert disguised("rounds away") in cup.get("bundle/").json()["detail"]


@pytest.mark.slow
def test_the_process_that_checks_a_file_speaks_to_its_sender(cup_of, client, pseudo_language):
    def verdict(proof):
        file = SimpleUploadedFile("proof.json", json.dumps(proof).encode())
        page = client.post("/check/", {"file": file}, headers={"Accept-Language": pseudo_language})
        texts = Reading(page.text.replace(fingerprint(signing.public_key()), "")).texts
        assert missed_in(texts, {"Cup", "organiser", "MB"}) == set()
        return page.context["verdict"]["outcome"]

    cup = cup_of(SWISS | {"rounds": 1}, entries=2).start()
    cup.do("penalties/", entry=cup.entry_id("p02"), points=1.5, reason="Talked")
    cup.play_to_the_end()
    proof = cup.get("proof/").json()
    assert verdict(proof) == "holds"
    del proof["log"][1]
    assert verdict(proof) == "fails"


@pytest.mark.slow
def test_staff_who_share_a_need_each_read_it_in_their_own_language(
    cup_of, organiser, smtp, run_tasks, time_machine, pseudo_language
):
    referee = staff_member(cup_of(SWISS, over_the_board=True).start(), "referee")
    User.objects.filter(id=organiser.id).update(email="owner@example.org", language=pseudo_language)
    User.objects.filter(id=referee.id).update(email="referee@example.org")
    time_machine.move_to(datetime(2099, 5, 1, 9, tzinfo=UTC))
    attention_mail.sweep()
    run_tasks()
    mails = {mail["To"]: mail["Subject"] + mail.get_content() for mail in smtp.take()}
    assert disguised("Type the next result") in mails["owner@example.org"]
    assert not PSEUDO.search(mails["referee@example.org"])
