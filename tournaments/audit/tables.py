"""Checks one table of a bundle: its records, who sat in them, and the result that they add up to."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from games.audit import Checked, Fault, Unreadable
from games.audit.records import check_record, read_record
from games.engine import chain, commands
from games.engine.rules import BadOption, read_rules
from games.engine.seats import nth_seat
from games.engine.state import State
from games.engine.versions import version_of
from games.translation import gettext as _
from tournaments.audit.bundle import RULES_VERSION, Bundle, Game, Outcome, Table
from tournaments.audit.conversion import narrowed
from tournaments.formats import matches
from tournaments.formats.values import EntryId


class BundleFault(Exception):
    """Something in a bundle does not hold. The message says where and why."""


class TableChecker:
    """Give it each table in turn. It keeps what it learns of their games."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.games: dict[str, Checked] = {}
        self.typed: list[Table] = []
        self._listed: set[str] = set()
        self._gone = {entry.id for entry in bundle.entries if entry.status != "entered"}
        self._accounts = _accounts_by_entry(bundle)

    def check(self, table: Table) -> None:
        for number, game in enumerate(table.games, start=1):
            try:
                self._check_game(table, game)
            except (Fault, Unreadable, BadOption, BundleFault) as fault:
                raise BundleFault(
                    _("{table}, game {number}. {fault}").format(table=table, number=number, fault=fault)
                ) from None
        if table.result is not None:
            self._check_result(table, table.result)

    def _check_game(self, table: Table, game: Game) -> None:
        if game.id in self._listed:
            raise BundleFault(_("It is listed twice."))
        self._listed.add(game.id)
        if game.record is None:
            if game.void or table.status != "playing":
                raise BundleFault(_("Its record is missing, and it cannot be in play."))
            return
        record = read_record(game.record)
        if record.game != game.id or record.public_key != self.bundle.public_key:
            raise BundleFault(_("The record is another game's, or is signed by another key than the bundle."))
        checked = self.games[game.id] = check_record(record)
        state = checked.state
        if state.friendly or state.rules != read_rules(self.bundle.tournament.rules, len(state.players)):
            raise BundleFault(_("It was not played under this tournament's rules."))
        if version_of(state.rules) != RULES_VERSION:
            raise BundleFault(_("It was played with a rule option that this format does not know."))
        if state.void and not game.void:
            raise BundleFault(_("A referee set it aside, and yet it is counted."))
        self._check_seats(game, state)
        digests = {
            seq: command.ruling.reason
            for seq, command in checked.commands
            if isinstance(command, commands.Rule)
        }
        for reason in game.reasons:
            if digests.get(reason.seq) != chain.reason_digest(reason.salt, reason.text):
                raise Fault(reason.seq, _("The reason given for it is not that of a ruling made here."))

    def _check_seats(self, game: Game, state: State) -> None:
        if len(game.entries) != len(state.sides):
            raise BundleFault(
                _("It has {sides} sides, and {entries} entries are named.").format(
                    sides=len(state.sides), entries=len(game.entries)
                )
            )
        for entry, side in zip(game.entries, state.sides, strict=True):
            for seat in side:
                if state.players[seat].account not in self._accounts.get(entry, ()):
                    name = next(
                        (one.name for one in self.bundle.entries if one.id == entry), _("no known entry")
                    )
                    raise BundleFault(
                        _("The {nth_seat} is credited to {name}, who did not sit there.").format(
                            nth_seat=nth_seat(seat), name=name
                        )
                    )

    def _check_result(self, table: Table, result: Sequence[Outcome]) -> None:
        counted = [game for game in table.games if not game.void]
        states = [self.games[game.id].state for game in counted]
        played = [
            matches.game_outcomes(game.entries, seat_results(state))
            for game, state in zip(counted, states, strict=True)
        ]
        left_to_play = self.bundle.stages[table.stage - 1].games_per_table - len(played)
        missed = matches.missed(played)
        # Who may have stayed to the end, and who had no cause to go. When anyone left is not on record.
        able = [entry for entry in table.entries if entry not in missed]
        excused = {outcome.entry for outcome in result if outcome.excused}
        bound = set(able) - self._gone - excused - self._ever_absent(table)
        for game in counted:
            if not bound <= set(game.entries) <= set(table.entries):
                raise BundleFault(
                    _("{table}: a game was not played by this table's entries.").format(table=table)
                )
        if left_to_play < 0:
            raise BundleFault(
                _("{table}: it counts more games than a table plays in this stage.").format(table=table)
            )
        stayed = [[], *([entry] for entry in able)]
        dealt = any(state.deals for state in states)
        stated = [replace(outcome, excused=False) for outcome in result], table.source
        for here in stayed:
            if not left_to_play or bound <= set(here):
                outcomes, source = matches.table_result(
                    table.entries, played, here, left_to_play, dealt=dealt
                )
                if stated == ([narrowed(outcome, Outcome) for outcome in outcomes], source):
                    return
        if counted or table.source not in ("walkover", "over_the_board"):
            raise BundleFault(_("{table}: its result does not follow from its games.").format(table=table))
        self.typed.append(table)

    def _ever_absent(self, table: Table) -> set[EntryId]:
        """Whoever missed a game sat the next ones out, even if that game was set aside afterwards."""
        return {
            entry
            for game in table.games
            for entry, player in zip(game.entries, self.games[game.id].state.players, strict=False)
            if player.absent
        }


def seat_results(state: State) -> list[matches.SeatResult]:
    return [
        matches.SeatResult(player.place, player.score, player.scored_tricks, player.absent)
        for player in state.players
    ]


def _accounts_by_entry(bundle: Bundle) -> dict[EntryId, set[str]]:
    """Each entry's players, with those whom the journal says that they came in for."""
    replaced: dict[str, set[str]] = defaultdict(set)
    for line in bundle.journal:
        if line.action == "substituted" and len(line.subjects) == 2:
            (__, joining), (__, leaving) = line.subjects
            replaced[joining] |= {leaving, *replaced[leaving]}
    return {
        entry.id: set(entry.accounts).union(*(replaced[account] for account in entry.accounts))
        for entry in bundle.entries
    }
