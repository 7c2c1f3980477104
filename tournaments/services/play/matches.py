"""A table's games, one after another, and the result that they add up to. The caller holds the lock."""

import time
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from operator import attrgetter
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import F, Prefetch, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from games.engine.state import Status
from games.models import Game
from games.services import officiating
from games.services import rulings as game_rulings
from games.services.creation import create_games, rules_for
from games.translation import english
from tongist.accounts.models import User
from tongist.core.db import bulk
from tongist.core.models import Note
from tournaments.formats import matches
from tournaments.formats.values import Outcome
from tournaments.log import lines
from tournaments.models import Dispute, Entry, Ruling, Side, Table, TableGame, Tournament
from tournaments.models.base import InStage
from tournaments.services.base import journal, log, log_parts
from tournaments.services.base.layout import where

MANY_GAMES = 100
GATHER_SECONDS = 0.3


class Seats(NamedTuple):
    entries: list[str]
    accounts: list[UUID]


def open_games(tables: Iterable[Table]) -> QuerySet[Game]:
    """In id order, which is the order to lock them in."""
    links = TableGame.objects.filter(table__in=tables)
    return Game.objects.filter(id__in=links.values("game_id"), ended_at=None).order_by("id")


def let_results_gather(tournament_id: UUID | str) -> None:
    """Without the lock. Twenty are recorded for the cost of two, but a round's last are not kept waiting."""
    if Game.objects.filter(host=tournament_id, ended_at=None)[MANY_GAMES:].exists():
        time.sleep(GATHER_SECONDS)


def step(tournament: Tournament, tables: InStage[Table]) -> None:
    """For tables with no game open: records each one's result, or else opens its next game unless paused."""
    links = TableGame.objects.select_related("game").prefetch_related("game__seats")
    sides = Side.objects.select_related("entry")
    found = tables.with_stage().prefetch_related(Prefetch("games", links), Prefetch("sides", sides))
    news: list[lines.Line] = []
    finished: dict[Table, list[Side]] = {}
    opening = {table: seated for table in found if (seated := _step(tournament, table, news, finished))}
    _save_results(finished)
    log.append(tournament, *news)
    if opening:
        _open_games(tournament, {table.id: _seats(sides) for table, sides in opening.items()})


def step_many(tournament: Tournament, ids: Sequence[UUID]) -> None:
    """`step`, for tables that are due. Most of a new round's open as seated, and need no more reading."""
    plain = _as_seated(ids)
    if tournament.over_the_board:
        Table.objects.filter(id__in=plain).update(
            status=Table.Status.PLAYING, source="", clock_from=timezone.now()
        )
    elif plain:
        _open_games(tournament, plain)
    if rest := [id_ for id_ in ids if id_ not in plain]:
        step(tournament, Table.objects.filter(id__in=rest))


def _as_seated(ids: Sequence[UUID]) -> dict[UUID, Seats]:
    """The tables that have had no game, and where nobody has left, been excused or been replaced."""
    begun = set(TableGame.objects.filter(table__in=ids).values_list("table", flat=True))
    same_partner = Q(partner=F("entry__partner")) | Q(partner=None, entry__partner=None)
    as_seated = same_partner & Q(excused=False, entry__status=Entry.Status.ENTERED, player=F("entry__player"))
    sides = Side.objects.filter(table__in=[id_ for id_ in ids if id_ not in begun]).annotate(stays=as_seated)
    rows: dict[UUID, list[Any]] = {id_: [] for id_ in ids}
    for table, *row in sides.values_list("table", "stays", "entry", "player", "partner"):
        rows[table].append(row)
    plain = {}
    for table, here in rows.items():
        if len(here) >= 2 and all(row[0] for row in here):
            _, entries, players, partners = zip(*matches.seat_order(here, 0), strict=True)
            plain[table] = Seats(list(map(str, entries)), [*players, *filter(None, partners)])
    return plain


def _step(
    tournament: Tournament, table: Table, news: list[lines.Line], finished: dict[Table, list[Side]]
) -> list[Side] | None:
    """Gives the sides in seat order if the table is to open a game. It adds to `news` and `finished`."""
    links, sides = [link for link in table.games.all() if not link.void], list(table.sides.all())
    played = [outcomes_of(link) for link in links]
    if not played and (gone := [side.id for side in sides if side.entry.status != Entry.Status.ENTERED]):
        Side.objects.filter(id__in=gone).delete()
        news.append(lines.SidesDropped(*where(table), tuple(str(s.entry_id) for s in sides if s.id in gone)))
        sides = [side for side in sides if side.id not in gone]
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
        if table.status == Table.Status.FINISHED:
            if not held and tournament.overlaps_rounds_in(table.round.stage):
                held = True  # Its players may be at later tables, so it opens like any other that is due.
            table.sides.update(place=None, score=0, tricks=0, absent=False)
            news.append(lines.TableReopened(*where(table)))
        if not held and not tournament.over_the_board:
            return list(matches.seat_order(here, len(played)))
        table.status, table.source = Table.Status.SEATED if held else Table.Status.PLAYING, ""
        table.clock_from = None if held else timezone.now()
        table.save(update_fields=["status", "source", "clock_from"])
    else:
        entries, stayed = ([str(side.entry_id) for side in some] for some in (sides, here))
        dealt = any(link.game.round for link in links)
        result = matches.table_result(entries, played, stayed, left_to_play, dealt=dealt)
        news.append(_finish(table, sides, *result, table.games.all()))
        finished[table] = sides
    return None


def record(
    table: Table, outcomes: Sequence[Outcome], source: Any, links: Iterable[TableGame]
) -> lines.TableFinished:
    """The caller appends the line."""
    sides = list(Side.objects.filter(table=table))
    line = _finish(table, sides, outcomes, source, links)
    _save_results({table: sides})
    return line


def _save_results(finished: Mapping[Table, Sequence[Side]]) -> None:
    names = ["place", "score", "tricks", "absent", "excused"]
    values = attrgetter(*names, "id")
    bulk.update(Side, names, [values(side) for sides in finished.values() for side in sides])
    names = ["status", "source", "paused", "queued"]
    bulk.update(Table, names, list(map(attrgetter(*names, "id"), finished)))


def _finish(
    table: Table, sides: Sequence[Side], outcomes: Sequence[Outcome], source: Any, links: Iterable[TableGame]
) -> lines.TableFinished:
    by_entry = {outcome.entry: outcome for outcome in outcomes}
    for side in sides:
        outcome = by_entry[str(side.entry_id)]
        side.place, side.score, side.tricks = outcome.place, outcome.score, outcome.tricks
        side.absent, side.excused = outcome.absent, side.excused and outcome.absent
    table.status, table.source, table.paused, table.queued = Table.Status.FINISHED, source, False, False
    finishes = tuple(lines.Finish(side.place or 0, side.score, side.tricks, side.absent) for side in sides)
    games = log_parts.game_heads(links, [str(side.entry_id) for side in sides])
    return lines.TableFinished(*where(table), source, finishes, games)


def outcomes_of(link: TableGame) -> list[Outcome]:
    seats = link.game.seats.all()
    results = [matches.SeatResult(seat.place, seat.score, seat.tricks, seat.absent) for seat in seats]
    return matches.game_outcomes(link.entries, results)


def set_games_aside(actor: User, tables: Sequence[Table], cause: TableGame.Cause) -> None:
    """A game that was played gets a ruling, so that its own record says that it counts for nothing."""
    links = TableGame.objects.filter(table__in=tables, void=False)
    played = Q(game__status=Status.FINISHED)
    if cause is not TableGame.Cause.ENDED:  # An end may stop thousands of games, and none has places.
        played |= Q(game__round__gt=0)
    list(open_games(tables).select_for_update(no_key=True))
    # The engine takes no ruling from someone who sits in the game.
    to_rule_on = links.filter(played).exclude(game__seats__player=actor)
    for link in to_rule_on.select_related("table__tournament").with_stage():
        with english():
            reason = Note.objects.create(author=actor.id, text=str(cause.label))
        rule_on(actor, link, "replay", {}, reason)
        journal.record(
            actor,
            link.table.tournament,
            "ruled",
            gettext_noop("Set aside a game at {} of {}"),
            link.table.name_phrase,
            link.table.round.name_phrase,
            reason=reason,
        )
    for game in open_games(tables):
        officiating.abort(game.id, actor)
    links.update(void=True, cause=cause, rated=False)


def rule_on(
    referee: User,
    link: TableGame,
    kind: str,
    terms: dict[str, Any],
    reason: Note,
    dispute: Dispute | None = None,
) -> Ruling:
    """Writes a ruling into the game and the log. The caller carries it onward."""
    seq = game_rulings.rule(link.game_id, referee, kind, terms, reason)
    head = Game.objects.values_list("seq", "head_hash").get(id=link.game_id)
    line = lines.GameRuled(*where(link.table), kind, str(link.game_id), seq, *head)
    log.append(link.table.tournament, line, by=referee, reason=reason)
    return Ruling.objects.create(
        game_id=link.game_id, seq=seq, kind=kind, dispute=dispute, author=referee, reason=reason
    )


def take_back_undealt_game(
    actor: User, table: Table, cause: TableGame.Cause = TableGame.Cause.PLAYERS
) -> bool:
    """Returns a table to how it was before its latest game opened. False once that game has been dealt."""
    if table.status != Table.Status.PLAYING:
        return table.status == Table.Status.SEATED
    for game in open_games([table]):
        if not officiating.abort_if_undealt(game.id, actor):
            return False
        table.games.filter(game=game).update(void=True, cause=cause)
    table.status = Table.Status.SEATED
    table.save(update_fields=["status"])
    return True


def _open_games(tournament: Tournament, seated: Mapping[UUID, Seats]) -> None:
    """Together, since a round opens thousands of tables while its players wait."""
    seats = [one.accounts for one in seated.values()]
    rules = {count: rules_for(tournament.rules, count) for count in set(map(len, seats))}
    games = create_games(
        [(players, rules[len(players)]) for players in seats],
        host=tournament.id,
        start_deadline=timezone.now() + timedelta(seconds=tournament.start_seconds),
    )
    if tournament.times_are_agreed:
        Game.objects.filter(id__in=[game.id for game in games]).update(patient=True)
    links = [(table, game.id, one.entries) for (table, one), game in zip(seated.items(), games, strict=True)]
    bulk.insert(TableGame, ["table", "game", "entries"], links)
    Table.objects.filter(id__in=seated).update(status=Table.Status.PLAYING, source="")


def _seats(sides: Sequence[Side]) -> Seats:
    for side in sides:
        # A substitute who was named in mid-game sits down now.
        if (side.player_id, side.partner_id) != (side.entry.player_id, side.entry.partner_id):
            side.player_id, side.partner_id = side.entry.player_id, side.entry.partner_id
            side.save(update_fields=["player", "partner"])
    accounts = [side.player_id for side in sides] + [side.partner_id for side in sides if side.partner_id]
    return Seats([str(side.entry_id) for side in sides], accounts)
