"""Checks a proof's records against its log, as the judge reads it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

from games.audit import Checked, Fault, Unreadable, check_events
from games.audit.records import Record, check_record, links_in, read_record
from games.engine import commands
from games.engine.rules import BadOption, read_rules
from games.engine.seats import nth_seat
from games.engine.state import Status
from games.translation import gettext as _
from tournaments.audit.judging import LogFault
from tournaments.audit.overrides import Ending
from tournaments.audit.proof.listings import Listing, listings_in
from tournaments.audit.proof.shape import Proof
from tournaments.audit.requiring import Impossible, require
from tournaments.audit.table_judging import entries_in, result_due
from tournaments.audit.tables import BundleFault, seat_results
from tournaments.formats import matches
from tournaments.formats.dependence import Where
from tournaments.formats.values import EntryId
from tournaments.log import lines
from tournaments.log.chain import Logged
from tournaments.log.state import State

# The type of the event that each kind of ruling writes.
RULINGS = {
    "dismiss": "dispute_dismissed",
    "adjust_score": "score_adjusted",
    "void_round": "round_voided",
    "forfeit": "seat_ruled_out",
    "reinstate": "seat_reinstated",
    "set_places": "places_set",
    "replay": "game_voided",
}


class RecordChecker:
    def __init__(self, proof: Proof) -> None:
        self.proof = proof
        self.games: dict[str, Checked] = {}
        self.places: dict[str, Where] = {}  # of every listed game, with or without a record
        self._records = _records_in(proof)
        self._rulings: dict[str, dict[int, tuple[int, lines.GameRuled]]] = defaultdict(dict)
        self._set_aside: set[str] = set()
        self._left: set[EntryId] = set()  # at any time since the start
        self._excused: set[tuple[int, int, EntryId]] = set()  # from a round, at any time
        self._adopted_at: datetime | None = None
        self._adopted_tables: set[Where] = set()  # what befell these before the log is not known
        self._adopted_games: dict[str, int] = {}  # with the last event that the first line vouches for

    def read(self, logged: Logged, state: State) -> Iterator[str]:
        """For a `Judge`: gives the kinds of override that only the games show."""
        line = logged.line
        match line:
            case lines.TournamentAdopted():
                self._adopted_at = logged.at
                self._adopted_tables = {listing.where for listing in listings_in(line, state)}
                self._adopted_games = {game.id: game.seq for table in line.tables for game in table.games}
                self._set_aside = {game.id for table in line.tables for game in table.games if game.void}
            case lines.EntryWithdrawn() | lines.EntryDisqualified() if state.status != "open":
                self._left.add(line.entry)
            case lines.AbsenceExcused():
                self._excused.add((line.stage, line.round, line.entry))
            case lines.RoundSeated():
                self._excused.update((line.stage, line.round, entry) for entry in line.excused)
                if not line.swapped:
                    new = {Where(line.stage, line.round, slot.group, slot.number) for slot in line.slots}
                    self._adopted_tables -= new
            case lines.GameRuled():
                self._rulings[line.game][line.event] = logged.seq, line
        for listing in listings_in(line, state):
            held = [self._as_listed(game, listing) for game in listing.games]
            if not isinstance(line, lines.TournamentAdopted):
                yield from self._check_table(line, listing, held, state)

    def end(self, state: State) -> None:
        """For after the last line. Raises a `BundleFault` or a `LogFault`."""
        if self._records.keys() - self.games.keys():
            raise BundleFault(_("It holds the record of a game that its log does not list."))
        for game, checked in self.games.items():
            self._check_rulings(game, checked)
            if checked.state.seq != state.heads[game][0]:
                raise BundleFault(
                    _("{name} goes on after the last event that the log has of it.").format(
                        name=self._name(game)
                    )
                )

    def _as_listed(self, game: lines.GameHead, listing: Listing) -> Checked | None:
        """The game at the event that the line names. None if the proof need not hold it, and does not."""
        self.places[game.id] = listing.where
        record = self._records.get(game.id)
        if record is None:
            owed = self.proof.records_of is None or self.proof.records_of in listing.entries
            require(not owed, _("The record of a game that it lists is missing."))
            return None
        try:
            if game.id not in self.games:
                self.games[game.id] = check_record(record)
            checked = self.games[game.id]
            require(_has_head(checked, game), _("It gives a game a hash that is not in that game's record."))
            if game.seq < checked.state.seq:
                links = links_in(record.events[: game.seq])
                checked = check_events(links, bytes.fromhex(record.secret), game.id)
        except Fault as fault:
            raise Impossible(
                _("The record of a game that it lists does not hold. {fault}").format(fault=fault)
            ) from None
        require(checked.state.is_over, _("It lists a game that was not over."))
        return checked

    def _check_table(
        self, line: lines.Line, listing: Listing, held: Sequence[Checked | None], state: State
    ) -> Iterator[str]:
        adopted = listing.where in self._adopted_tables
        for game, checked in zip(listing.games, held, strict=True):
            if adopted:
                self._adopted_games.setdefault(game.id, 0)
            counts = not game.void and isinstance(line, lines.TableFinished)
            if checked:
                self._check_game(game, checked, listing, state, adopted=adopted)
            if game.id not in self._set_aside and self._lacks_ruling(game, checked, state, counts=counts):
                self._set_aside.add(game.id)
                yield "game_set_aside"
        games = [(game, checked) for game, checked in zip(listing.games, held, strict=True) if checked]
        if isinstance(line, lines.TableFinished) and not line.typed and games and len(games) == len(held):
            self._check_result(line, listing, games, state, adopted=adopted)

    def _check_game(
        self, game: lines.GameHead, checked: Checked, listing: Listing, state: State, *, adopted: bool
    ) -> None:
        played = checked.state
        try:
            own_rules = not played.friendly and played.rules == read_rules(
                state.settings["rules"], len(played.players)
            )
        except BadOption:
            own_rules = False
        require(own_rules, _("It lists a game that was not played under this tournament's rules."))
        require(game.void or not played.void, _("It counts a game that a referee set aside."))
        require(len(game.sides) == len(played.sides), _("It gives a game the wrong number of sides."))
        removals = (command for __, command in checked.commands if isinstance(command, commands.RemoveSeats))
        removed = {seat for removal in removals for seat in removal.seats}
        for id_, seats in zip(entries_in(game, listing.entries), played.sides, strict=True):
            for seat in seats if id_ else ():
                entry, account = state.entries[str(id_)], played.players[seat].account
                sat = account in entry.accounts or account in entry.former
                require(
                    sat,
                    _("It credits the {nth_seat} of a game to an entry that did not sit there.").format(
                        nth_seat=nth_seat(seat)
                    ),
                )
                left = adopted or id_ in self._left or account in entry.former
                require(
                    left or seat not in removed, _("A player who had not left was removed from its game.")
                )

    def _lacks_ruling(
        self, game: lines.GameHead, checked: Checked | None, state: State, *, counts: bool
    ) -> bool:
        """Whether a game was stopped or set aside when it mattered, and no referee ruled so."""
        if any(line.kind == "replay" for __, line in self._rulings.get(game.id, {}).values()):
            return False
        if checked is None:
            # Before its deal, a game has at most its creation, a `ready` from all but one, and its end.
            return not counts and game.seq > len(game.sides) * (2 if state.teams else 1) + 1
        stopped = any(
            isinstance(one, commands.Abort | commands.VoidAfterRestore) for __, one in checked.commands
        )
        played = checked.state.deals > 0 or checked.state.status is Status.FINISHED
        return Ending(stopped, played, checked.state.void).needs_ruling(counts=counts)

    def _check_result(
        self,
        line: lines.TableFinished,
        listing: Listing,
        games: Sequence[tuple[lines.GameHead, Checked]],
        state: State,
        *,
        adopted: bool,
    ) -> None:
        bound = {
            entry
            for entry in listing.entries
            if entry not in self._left and (line.stage, line.round, entry) not in self._excused
        }
        played, dealt = [], False
        for game, checked in games:
            entries = entries_in(game, listing.entries)
            if not game.void:
                require(
                    adopted or bound <= set(entries), _("An entry that was there was left out of a game.")
                )
                played.append(matches.game_outcomes(list(map(str, entries)), seat_results(checked.state)))
                dealt = dealt or checked.state.deals > 0
            # Whoever missed a game sat the next ones out, even if that game was set aside afterwards.
            bound -= {
                entry for entry, player in zip(entries, checked.state.players, strict=False) if player.absent
            }
        due = result_due(state, line, played, dealt=dealt)
        require((line.outcomes, line.source) == due, _("Its result does not follow from its games."))

    def _check_rulings(self, game: str, checked: Checked) -> None:
        made = {
            seq: command.ruling for seq, command in checked.commands if isinstance(command, commands.Rule)
        }
        logged = self._rulings.get(game, {})
        for event, (seq, line) in logged.items():
            ruling = made.get(event)
            told = (RULINGS.get(line.kind), line.by, line.reason)
            if not ruling or told != (ruling.type, ruling.by, ruling.reason) or not _has_head(checked, line):
                raise LogFault(seq, _("Its ruling is not the one in the game's record."))
        for event in made.keys() - logged.keys():
            if not self._is_before_the_log(game, event):
                raise BundleFault(
                    _("{name} has a ruling, at event {event}, that the log leaves out.").format(
                        name=self._name(game), event=event
                    )
                )

    def _is_before_the_log(self, game: str, event: int) -> bool:
        if self._adopted_at is None or game not in self._adopted_games:
            return False
        return event <= self._adopted_games[game] or self.games[game].times[event - 1] <= self._adopted_at

    def _name(self, game: str) -> str:
        where = self.places[game]
        return _("A game at table {number} of round {round} in stage {stage}").format(
            number=where.number, round=where.round, stage=where.stage
        )


def _has_head(checked: Checked, head: lines.GameHead | lines.GameRuled) -> bool:
    return checked.hashes[head.seq - 1 : head.seq] == [head.hash]


def _records_in(proof: Proof) -> dict[str, Record]:
    try:
        records = {record.game: record for record in map(read_record, proof.records)}
    except Unreadable as unreadable:
        raise BundleFault(
            _("One of its records cannot be read. {unreadable}").format(unreadable=unreadable)
        ) from None
    if len(records) != len(proof.records):
        raise BundleFault(_("It holds two records of one game."))
    if any(record.public_key != proof.public_key for record in records.values()):
        raise BundleFault(_("One of its records is signed by another key than the proof."))
    return records
