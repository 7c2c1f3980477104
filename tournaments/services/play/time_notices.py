"""Tells a table's players of offers, notes and settlements, in the transaction that makes them."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext_noop

from games.translation import Phrase, joined, phrase
from tongist.accounts.models import User
from tongist.accounts.services.notices import Notice, emit
from tournaments.models import Entry, Table, TableNote, TimeProposal, Tournament
from tournaments.services.base import arrangements, times

# The table is one from `arrangements.in_full`. A body is given the way to word a time for its reader.
When = Callable[[datetime | None], object]
Body = Callable[[When], Phrase]

_LAPSES = {
    "players": gettext_noop("Your table in {round} was set for {when}, but who plays there has changed."),
    "pause": gettext_noop("Your table in {round} was set for {when}, but play was stopped at that time."),
    "outage": gettext_noop(
        "Your table in {round} was set for {when}, but the server could not be reached at that time."
    ),
}


def page_of(table: Table) -> str:
    return settings.PUBLIC_URL + reverse("tournaments:arrange", args=[table.tournament_id, table.id])


def to_sides(
    table: Table, entries: Iterable[Entry], subject: Phrase, body: Body, key: str = "", kind: str = "table"
) -> Iterator[Notice]:
    for account in (account for entry in entries for account in arrangements.accounts_of(entry)):
        yield _notice(account, table, subject, body, key, kind)


def tell_of_proposal(table: Table, proposal: TimeProposal) -> None:
    """Several times that are offered within an hour share one notice."""
    others = [entry for entry in arrangements.people_at(table) if entry.id != proposal.entry_id]
    who = proposal.entry.name
    if proposal.at_once:
        subject, key = phrase("{who} can play now", who=who), f"offer:{proposal.id}"
        offer = gettext_noop("{who} offers to start {round} now. Accept by {when}.")
    else:
        subject = phrase("{who} proposes a time", who=who)
        key = f"offer:{table.id}:{proposal.entry_id}:{_hour(proposal.made_at)}"
        offer = gettext_noop("{who} offers to play {round} on {when}.")

    def body(when: When) -> Phrase:
        news = phrase(offer, who=who, round=table.round.name_phrase, when=when(proposal.starts_at))
        return joined([news, phrase("See every offer and answer here:")], "\n")

    emit(to_sides(table, others, subject, body, key))


def tell_of_refusal(table: Table, proposal: TimeProposal, refuser: Entry, at: datetime) -> None:
    backers = arrangements.offer_of(proposal).accepted_by
    told = [one for one in arrangements.people_at(table) if str(one.id) in backers and one != refuser]
    if refuser.id == proposal.entry_id:
        subject = phrase("{who} took back a time", who=refuser.name)
        now = gettext_noop("{who} took back the offer to start now, for {round}.")
        later = gettext_noop("{who} took back {when}, for {round}.")
    else:
        subject = phrase("{who} declined a time", who=refuser.name)
        now = gettext_noop("{who} declined the offer to start now, for {round}.")
        later = gettext_noop("{who} declined {when}, for {round}.")

    def body(when: When) -> Phrase:
        about = {"who": refuser.name, "round": table.round.name_phrase, "when": when(proposal.starts_at)}
        return joined(
            [phrase(now if proposal.at_once else later, **about), phrase("Find another time here:")], " "
        )

    emit(to_sides(table, told, subject, body, f"no:{table.id}:{refuser.id}:{_hour(at)}"))


def tell_of_note(table: Table, note: TableNote) -> None:
    """The words stay on the page, where they can be erased."""
    subject, key = (
        phrase("{author} left a note", author=note.author.name),
        f"note:{table.id}:{note.author_id}:{_hour(note.at)}",
    )
    text = phrase(
        "{author} left a note at your table in {round}. Read it here:",
        author=note.author.name,
        round=table.round.name_phrase,
    )
    told = to_sides(table, arrangements.people_at(table), subject, lambda __: text, key)
    emit(notice for notice in told if notice.user != note.author)


def tell_of_lapse(table: Table, was: datetime | None, cause: str) -> None:
    def body(when: When) -> Phrase:
        news = phrase(_LAPSES[cause], round=table.round.name_phrase, when=when(was))
        return joined(
            [news, phrase("Agree on a new time, and play by {when}:", when=when(table.due_at))], "\n"
        )

    emit(to_sides(table, arrangements.people_at(table), phrase("your table needs a new time"), body))


def tell_of_walkover(table: Table, spared: tuple[str, ...]) -> None:
    round_ = table.round.name_phrase

    def tell(entries: list[Entry], news: str) -> None:
        text = joined([phrase(news, round=round_), phrase("A referee can change that.")], " ")
        emit(to_sides(table, entries, phrase("{round} was not played", round=round_), lambda when: text))

    if len(spared) == 1:
        first = gettext_noop("Your table in {round} was not played by its deadline, so you have a walkover.")
    else:
        first = gettext_noop(
            "Your table in {round} was not played by its deadline, so you share first place."
        )
    absent = gettext_noop("Your table in {round} was not played by its deadline, so you count as absent.")
    people = arrangements.people_at(table)
    tell([entry for entry in people if str(entry.id) in spared], first)
    tell([entry for entry in people if str(entry.id) not in spared], absent)


def rule_in_words(tournament: Tournament) -> str:
    return str(rule_phrase(tournament))


def rule_phrase(tournament: Tournament) -> Phrase:
    match tournament.deadline_rule:
        case Tournament.DeadlineRule.PLAY:
            return phrase(
                "A table with no time by its deadline opens then, and whoever does not come forfeits."
            )
        case Tournament.DeadlineRule.REFEREE:
            return phrase("A table with no time by its deadline waits for a referee.")
    hours = arrangements.notice_of(tournament).total_seconds() / 3600
    return phrase(
        "At a table with no time by its deadline, those who proposed or accepted one share first "
        "place, and the others count as absent. Propose at least {hours} hours before the deadline for "
        "it to count.",
        hours=f"{hours:g}",
    )


def _notice(account: User, table: Table, subject: Phrase, body: Body, key: str, kind: str) -> Notice:
    text = body(lambda time: times.told(table.tournament.league, time, account))
    return Notice(account, kind, joined([table.tournament, subject], ": "), text, page_of(table), key)


def _hour(at: datetime) -> int:
    return int(at.timestamp() // 3600)
