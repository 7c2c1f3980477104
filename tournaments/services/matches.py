"""A table's games, one after another, and the result that they add up to. The caller holds the lock."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from games.models import Game
from games.services import officiating
from games.services.creation import create_game, rules_for
from tongist.accounts.models import User
from tournaments.formats import matches
from tournaments.formats.values import Outcome
from tournaments.models import Entry, Side, Table, TableGame, Tournament


def open_games(tables: Iterable[Table]) -> QuerySet[Game]:
    """In id order, which is the order to lock them in."""
    links = TableGame.objects.filter(table__in=tables)
    return Game.objects.filter(id__in=links.values("game_id"), ended_at=None).order_by("id")


def step(tournament: Tournament, table: Table) -> None:
    """For a table with no game open: records its result, or else opens its next game unless paused."""
    links = table.games.filter(void=False).select_related("game").prefetch_related("game__seats")
    played = [outcomes_of(link) for link in links]
    if not played:
        table.sides.exclude(entry__status=Entry.Status.ENTERED).delete()
    sides = list(table.sides.select_related("entry"))
    # Someone who missed a game sits the rest out, or the others would wait for them before each one.
    missed = matches.missed(played)
    here = [
        side
        for side in sides
        if side.entry.status == Entry.Status.ENTERED and not side.excused and str(side.entry_id) not in missed
    ]
    left_to_play = table.round.stage.games_per_table - len(played)
    if not sides:
        table.status = Table.Status.VOID
        table.save(update_fields=["status"])
    elif len(here) >= 2 and left_to_play > 0:
        held = table.paused or tournament.status == Tournament.Status.PAUSED
        if not held and not tournament.over_the_board:
            _open_game(tournament, table, matches.seat_order(here, len(played)))
        if table.status == Table.Status.FINISHED:
            table.sides.update(place=None, score=0, tricks=0, absent=False)
        table.status, table.source = Table.Status.SEATED if held else Table.Status.PLAYING, ""
        table.save(update_fields=["status", "source"])
    else:
        entries, stayed = ([str(side.entry_id) for side in some] for some in (sides, here))
        dealt = any(link.game.round for link in links)
        record(table, *matches.table_result(entries, played, stayed, left_to_play, dealt=dealt))


def record(table: Table, outcomes: Sequence[Outcome], source: str) -> None:
    by_entry = {outcome.entry: outcome for outcome in outcomes}
    for side in Side.objects.filter(table=table):
        outcome = by_entry[str(side.entry_id)]
        side.place, side.score, side.tricks = outcome.place, outcome.score, outcome.tricks
        side.absent, side.excused = outcome.absent, side.excused and outcome.absent
        side.save()
    table.status, table.source, table.paused = Table.Status.FINISHED, source, False
    table.save(update_fields=["status", "source", "paused"])


def outcomes_of(link: TableGame) -> list[Outcome]:
    seats = link.game.seats.all()
    results = [matches.SeatResult(seat.place, seat.score, seat.tricks, seat.absent) for seat in seats]
    return matches.game_outcomes(link.entries, results)


def set_games_aside(actor: User, tables: Sequence[Table]) -> None:
    for game in open_games(tables):
        officiating.abort(game.id, actor)
    TableGame.objects.filter(table__in=tables).update(void=True, rated=False)


def take_back_undealt_game(actor: User, table: Table) -> bool:
    """Returns a table to how it was before its latest game opened. False once that game has been dealt."""
    if table.status != Table.Status.PLAYING:
        return table.status == Table.Status.SEATED
    for game in open_games([table]):
        if not officiating.abort_if_undealt(game.id, actor):
            return False
        table.games.filter(game=game).update(void=True)
    table.status = Table.Status.SEATED
    table.save(update_fields=["status"])
    return True


def _open_game(tournament: Tournament, table: Table, sides: Sequence[Side]) -> None:
    for side in sides:
        # A substitute who was named in mid-game sits down now.
        if (side.player_id, side.partner_id) != (side.entry.player_id, side.entry.partner_id):
            side.player_id, side.partner_id = side.entry.player_id, side.entry.partner_id
            side.save(update_fields=["player", "partner"])
    players = [side.player_id for side in sides] + [side.partner_id for side in sides if side.partner_id]
    game = create_game(
        players,
        rules_for(tournament.rules, len(players)),
        host=tournament.id,
        start_deadline=timezone.now() + timedelta(seconds=tournament.start_seconds),
    )
    TableGame.objects.create(table=table, game=game, entries=[str(side.entry_id) for side in sides])
