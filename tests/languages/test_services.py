"""What the tournaments' services store is English, and what they tell is in its reader's language."""

# ruff: noqa: F811

import pytest

from tests.languages.pseudo import PSEUDO, missed_in
from tests.tournaments.conftest import clock, event  # noqa: F401
from tests.tournaments.events import KNOCKOUT, SWISS, ok
from tongist.accounts.models import Mail, User
from tongist.core import languages
from tongist.core.models import Note
from tournaments.formats import picture
from tournaments.log.setting_names import NAMES
from tournaments.models import JournalEntry, LogLine, Repeat, Stage, Table, Tournament
from tournaments.models.settings import declared_settings
from tournaments.services.base import journal, reading
from tournaments.services.entries import invitations, roster
from tournaments.services.lifecycle import repeating
from tournaments.services.notify import notices

# Django's own names of days and months are not in the pseudo-language.
DATES = ["Sun", "Jul"]
NAMED = ["Cup", "organiser", "league", *DATES]
LATER = "2040-07-01T17:00Z"


@pytest.fixture
def speaking(pseudo_language, organiser, settings):
    """`speaking("p01")` gives those accounts the pseudo-language. Everyone gets an address."""
    settings.MAIL_SERVER = "set up"

    def choose(*names):
        for user in User.objects.all():
            user.email = f"{user.username}@example.org"
            user.language = pseudo_language if user.username in names else ""
            user.save()
        organiser.refresh_from_db()

    return choose


def mail_to(name):
    return [f"{one.subject}\n{one.body}" for one in Mail.objects.filter(user__username=name)]


@pytest.mark.slow
def test_the_journal_is_stored_in_english_and_read_in_any_language(event, speaking):
    cup = event(KNOCKOUT)
    speaking("organiser")
    ok(cup.patch(capacity=9))
    cup.start()
    cup.do(cup.table("p02") + "reschedule/", starts_at=LATER)
    cup.deal("p01")
    semi_final = cup.table("p01")
    ok(cup.type_result(("p01", 1), ("p04", None), source="walkover"))
    ok(cup.type_result(("p02", 1), ("p03", 2)))
    ok(cup.type_result(("p04", 1), ("p01", 2), table=semi_final))

    for model in (JournalEntry, Note, LogLine, Table):
        assert not PSEUDO.search(str(list(model.objects.values())))
    told = cup.rows("journal/")
    assert missed_in([line[part] for line in told for part in ("text", "reason")], NAMED) == set()
    speaking()
    assert {
        "Changed the settings: capacity",
        "Moved table 2 (stage 1, round 1) to Sun 1 Jul 2040, 17:00 UTC",
        "Set aside a game at Semi-final of round 1",
        "Typed in the result of table 1 (stage 1, round 1) (walkover): p01 1, p04 absent",
        "After the correction, these are seated again: Final (stage 1, round 2)",
    } <= {line["text"] for line in cup.rows("journal/")}


def test_a_list_that_was_cut_short_is_read_in_any_language(event, pseudo_language):
    event(SWISS, entries=0)
    template = journal.listing("Now in the draft of {}: {}", 2, more=3)
    journal.record(None, Tournament.objects.get(), "draft_mended", template, 1, 2, 3)
    rows = JournalEntry.objects.filter(action="draft_mended")
    assert journal.lines(rows)[0].text == "Now in the draft of 1: 2, 3 and 3 more"
    with languages.override(pseudo_language):
        assert missed_in([journal.lines(rows)[0].text]) == set()


def test_every_setting_has_a_name_to_translate():
    codes = [*declared_settings(Tournament), *declared_settings(Stage)]
    assert {code.replace("_", " ") for code in codes} <= NAMES


def test_a_kept_bracket_is_worded_for_whoever_reads_it(event, pseudo_language):
    event(KNOCKOUT).start()
    with languages.override(pseudo_language):
        final = picture.draw(reading.competition_of(Tournament.objects.get()), 1).boxes[-1]
        assert missed_in([final.label, final.lines[0].source]) == set()
    assert (final.label, final.lines[0].source) == ("2.1 Final", "Winner of 1.1")


def test_mail_follows_its_reader_whoever_caused_it(event, speaking):
    cup = event(KNOCKOUT, entries=2, first_round_at=LATER)
    speaking("organiser", "p01")
    cup.start()
    notices.sweep()
    cup.do("cancel/", reason="Snow")
    assert len(mail_to("p01")) == len(mail_to("p02")) == 2
    assert missed_in(mail_to("p01"), NAMED) == set()
    assert not PSEUDO.search(str(mail_to("p02")))


@pytest.mark.parametrize("together", [200, 1], ids=["at once", "by the sweep"])
def test_an_invitation_is_in_the_language_of_whoever_invited(
    event, speaking, organiser, monkeypatch, together
):
    monkeypatch.setattr(invitations, "MAILED_TOGETHER", together)
    event(SWISS, entries=0)
    speaking("organiser")
    roster.import_roster(
        organiser, Tournament.objects.get(), b"name,email\nAna,a@example.org\nBo,b@example.org"
    )
    notices.sweep()
    (letter,) = mail_to("ana")
    assert missed_in([letter], ["Ana", "ana", *NAMED]) == set()


def test_a_repeats_trouble_is_told_in_the_organisers_language(event, speaking, clock, pseudo_language):
    event(SWISS, entries=0).do("repeat/", every_days=7, next_at=LATER)
    speaking("organiser")
    clock.advance((Repeat.objects.get().next_at - clock.after(0)).total_seconds() + 1)
    repeating.sweep()
    repeat = Repeat.objects.get()
    assert repeat.trouble.startswith("No copy was made for Sun 1 Jul 2040")
    assert repeating.trouble_of(repeat) == repeat.trouble
    with languages.override(pseudo_language):
        (letter,) = mail_to("organiser")
        assert missed_in([letter, repeating.trouble_of(repeat)], NAMED) == set()
