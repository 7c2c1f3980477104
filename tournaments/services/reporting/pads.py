"""A table's score pad, which all its players share. When its last game ends, it reports the result."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple
from uuid import UUID

import msgspec
from django.utils.translation import gettext as _

from tongist.accounts.models import User
from tongist.core.problems import Invalid, Problem
from tournaments.formats import reported, score_pad
from tournaments.formats.possible_scores import MOST_DEALS
from tournaments.formats.reported import Games, Score
from tournaments.formats.score_pad import Hand, Sheet
from tournaments.log.reports import may_confirm
from tournaments.models import Report, ScorePad, Side, Table
from tournaments.services.base import reading
from tournaments.services.reporting import report_reading, reports, scores, seats
from tournaments.services.reporting.seats import Seat


class Next(NamedTuple):
    game: int
    deal: int


class Pad:
    """As it stands. One that was begun before a swap is about another table, and reads as empty."""

    def __init__(self, table: Table) -> None:
        self.table, self.sides = table, seats.sides_at(table)
        self.rules, ids = seats.rules_at(table, len(self.sides)), seats.ids_of(self.sides)
        self.row = ScorePad.objects.filter(table=table).first() or ScorePad(table=table, entries=[])
        if self.row.entries != ids:
            self.row.entries, self.row.games = ids, []
            self.row.absent = [str(side.entry_id) for side in self.sides if side.excused]
        self.games = msgspec.convert(self.row.games, list[list[list[Hand]]])
        self.games += [[] for __ in range(table.round.stage.games_per_table - len(self.games))]

    @property
    def here(self) -> list[Side]:
        return [side for side in self.sides if str(side.entry_id) not in self.row.absent]

    @property
    def players(self) -> list[User]:
        return reading.in_seat_order(self.here)

    @property
    def sheets(self) -> list[Sheet]:
        return [score_pad.add_up(self.rules, len(self.players), deals) for deals in self.games]

    @property
    def next(self) -> Next | None:
        """None once every game is over, or if there are too few to play."""
        going = (Next(at, len(one.lines) + 1) for at, one in enumerate(self.sheets, 1) if not one.is_over)
        return next(going, None) if len(self.here) > 1 else None

    @property
    def result(self) -> Games | None:
        if self.next or len(self.here) < 2:
            return None
        games = (dict(zip(self.here, sheet.scores, strict=True)) for sheet in self.sheets)
        return tuple(tuple(game.get(side, Score(absent=True)) for side in self.sides) for game in games)


def write_deal(
    seat: Seat, game: int, deal: int, hands: Mapping[UUID, Hand], version: int | None = None
) -> Pad:
    """`hands` are by account. To mend a deal, give the `version` of the pad that showed it."""

    def change(pad: Pad) -> bool:
        players, deals = pad.players, _deals(pad, game)
        if len(pad.here) < 2 or set(hands) != {one.id for one in players}:
            names = ", ".join(one.name for one in players)
            raise Invalid(
                "players",
                _("A deal needs two sides, and figures for each of those who came: {names}.").format(
                    names=names
                ),
            )
        new = [hands[one.id] for one in players]
        if fault := score_pad.why_impossible(pad.rules, new, [one.name for one in players]):
            raise Invalid("players", fault)
        if 1 <= deal <= len(deals):
            if deals[deal - 1] == new:
                return False
            _require_seen(
                pad, version, _("Somebody has entered other figures for deal {deal}.").format(deal=deal)
            )
            deals[deal - 1] = new
        elif pad.next != (game, deal):
            due = (
                _("The next is deal {deal} of game {game}.").format(deal=pad.next.deal, game=pad.next.game)
                if pad.next
                else _("Play is over.")
            )
            raise Problem(409, "not_next_deal", _("That deal is not the next one. {due}").format(due=due))
        elif deal > MOST_DEALS:
            raise Problem(
                409,
                "too_many_deals",
                _("A game takes {most} deals. Report its scores instead.").format(most=MOST_DEALS),
            )
        else:
            deals.append(new)
        return True

    return _changed(seat, change)


def remove_deal(seat: Seat, game: int, deal: int, version: int) -> Pad:
    def change(pad: Pad) -> bool:
        _require_seen(pad, version, _("The pad has changed since you looked."))
        if not 1 <= deal <= len(deals := _deals(pad, game)):
            raise Invalid("deal", _("The pad has no deal {deal} in this game.").format(deal=deal))
        del deals[deal - 1]
        return True

    return _changed(seat, change)


def set_absent(seat: Seat, entries: Collection[str]) -> Pad:
    def change(pad: Pad) -> bool:
        if set(entries) == set(pad.row.absent):
            return False
        if not set(entries) <= set(pad.row.entries):
            raise Invalid("absent", _("Name only entries of this table."))
        if len(set(pad.row.entries) - set(entries)) < 2:
            raise Invalid(
                "absent", _("A game needs two sides. If you are alone, report that the others did not come.")
            )
        if any(pad.games):
            raise Problem(409, "pad_begun", _("The pad has deals already. Remove them to change who plays."))
        pad.row.absent = sorted(set(entries))
        return True

    return _changed(seat, change)


def _changed(seat: Seat, change: Callable[[Pad], bool]) -> Pad:
    with seats.sitting(seat) as tournament:
        if not tournament.over_the_board:
            raise Problem(
                409, "not_over_the_board", _("This table is played online, and keeps its own score.")
            )
        seats.require_in_play(seat.table)
        pad = Pad(seat.table)
        before = pad.result
        if change(pad):
            pad.row.games, pad.row.version = msgspec.to_builtins(pad.games), pad.row.version + 1
            pad.row.save()
            if tournament.players_report and pad.result != before:
                _follow_with_report(seat, pad.row.entries, before, pad.result)
    return pad


def _follow_with_report(seat: Seat, ids: list[str], before: Games | None, after: Games | None) -> None:
    """A report that the pad now contradicts must not be left to stand unanswered."""
    latest = report_reading.latest(seat.table)
    if latest and latest.status in report_reading.OPEN:
        theirs = scores.stored(latest.games)
        from_pad = before is not None and reported.agree(ids, before, theirs)
        if latest.entry_id == seat.entry.id:
            if from_pad and after is None:
                reports.withdraw(seat)
        elif after and reported.agree(ids, after, theirs):
            if not may_confirm(str(seat.entry.id), str(latest.entry_id), latest.objectors):
                return
        elif from_pad or after:
            if latest.status == Report.Status.WAITING:
                reports.contest(seat)
            if not from_pad:
                return  # Two accounts of the game differ, which is for the table or a referee to settle.
    if after:
        reports.report(seat, [dict(zip(ids, game, strict=True)) for game in after])


def _deals(pad: Pad, game: int) -> list[list[Hand]]:
    if not 1 <= game <= len(pad.games):
        raise Invalid("game", _("This table has no game {game}.").format(game=game))
    return pad.games[game - 1]


def _require_seen(pad: Pad, version: int | None, what: str) -> None:
    if version != pad.row.version:
        raise Problem(
            409,
            "pad_changed",
            _("{what} Look at the pad again, and mend it if it is wrong.").format(what=what),
        )
