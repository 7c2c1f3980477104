"""Reminds those who keep a table from getting its time, and calls back those who left it before the deal."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial

from django.utils import timezone
from django.utils.translation import gettext_noop

from games.engine.state import Status
from games.models import Game
from games.translation import Phrase, phrase
from tongist.accounts.models import User
from tongist.accounts.services.notices import Notice, emit
from tongist.core.db.transactions import give_way
from tongist.core.retries import backing_off, each_in_turn
from tournaments.log import arranging
from tournaments.models import Entry, Table, TableGame, Tournament
from tournaments.services.base import arrangements, times
from tournaments.services.base.locking import locked
from tournaments.services.notify import addresses
from tournaments.services.notify.reminders import place_phrase
from tournaments.services.play import time_notices

TABLES_A_STEP = 50


def sweep() -> None:
    due = Table.objects.filter(remind_at__lte=timezone.now()).exclude(
        tournament__status=Tournament.Status.PAUSED
    )
    ids = due.order_by().values_list("tournament_id", flat=True).distinct()
    each_in_turn([_call_back, *(partial(backing_off, _remind_in, id_) for id_ in ids)])


def _remind_in(tournament_id: str) -> None:
    while True:
        with locked(tournament_id) as tournament:
            now = timezone.now()
            tables = list(arrangements.in_full(tournament.tables.filter(remind_at__lte=now))[:TABLES_A_STEP])
            emit(notice for table in tables if _is_worth_it(table, now) for notice in _reminders(table, now))
            for table in tables:
                table.remind_at = _next_time(table, now)
            Table.objects.bulk_update(tables, ["remind_at"])
        if len(tables) < TABLES_A_STEP:
            return
        give_way()


def _is_worth_it(table: Table, now: datetime) -> bool:
    unplayed = table.status == Table.Status.SEATED and not table.needs_no_time
    return unplayed and table.tournament.under_way and table.due_at is not None and now < table.due_at


def _next_time(table: Table, now: datetime) -> datetime | None:
    """Halfway through the round, and once more while a proposal still counts."""
    if not table.awaits_time or table.due_at is None:
        return None
    notice = arrangements.notice_of(table.tournament)
    marks = (table.due_at - times.leeway(table.tournament), table.due_at - 1.5 * notice)
    return next((mark for mark in marks if mark > now + notice / 4), None)


def _reminders(table: Table, now: datetime) -> Iterator[Notice]:
    def body(when: time_notices.When) -> Phrase:
        if table.time_set:
            message = gettext_noop(
                "Another time is proposed for {place}. Unless all accept, it stays on {when}."
            )
            return phrase(message, place=place_phrase(table), when=when(table.starts_at))
        rule = time_notices.rule_phrase(table.tournament)
        message = gettext_noop("There is no time yet for {place}. Play it by {when}.\n{rule}")
        return phrase(message, place=place_phrase(table), when=when(table.due_at), rule=rule)

    late = [entry for entry in arrangements.people_at(table) if _keeps_others_waiting(table, entry, now)]
    return time_notices.to_sides(table, late, phrase("agree on a time"), body, kind="reminder")


def _keeps_others_waiting(table: Table, entry: Entry, now: datetime) -> bool:
    offers = arrangements.offers_at(table)
    standing = [one for one in offers if one.status == "open" and one.starts_at > now]
    if any(str(entry.id) not in offer.answers for offer in standing):
        return True
    viable = [offer for offer in standing if all(offer.answers.values())]
    return not table.time_set and str(entry.id) not in arranging.backers(viable)


def _call_back() -> None:
    """While the game waits for one who left, the others who left are not needed yet."""
    games = Game.objects.filter(left_seats__gt=0, status=Status.PLAYING.value)
    links = TableGame.objects.filter(game__in=games).select_related("game", "table__tournament__league")
    emit(
        _called(link, seat.player)
        for link in links.with_stage().prefetch_related("game__seats__player")
        for seat in link.game.seats.all()
        if link.game.has_left(seat.number)
        and (link.game.awaits(seat.number) or not link.game.left_seats & link.game.awaited)
    )


def _called(link: TableGame, player: User) -> Notice:
    tournament = link.table.tournament
    text = phrase(
        "The cards are dealt at {place}. Come back to your seat now.", place=place_phrase(link.table)
    )
    subject, page = (
        phrase("{tournament}: the others have come", tournament=tournament),
        addresses.of_game(link.game_id),
    )
    return Notice(player, "table", subject, text, page, f"back:{link.game_id}")
