"""Judges the lines that give, change or take away a table's result, as far as they go without records."""

from collections import defaultdict
from collections.abc import Sequence

from games.translation import gettext as _
from tournaments.audit.requiring import distinct, require
from tournaments.formats import matches
from tournaments.formats.dependence import Where
from tournaments.formats.values import EntryId, Outcome
from tournaments.log import arranging, lines
from tournaments.log.state import RoundKey, State, TableState


class TableJudge:
    def __init__(self, state: State) -> None:
        self.state = state
        self.corrected: set[RoundKey] = set()  # where results were corrected since a round was last seated
        self._ruled: dict[Where, set[str]] = defaultdict(set)  # the games ruled on since a table's result
        self._listed: set[str] = set()

    def adopt(self, line: lines.TournamentAdopted) -> None:
        games = [game.id for table in line.tables for game in table.games]
        require(distinct(games), _("It lists a game twice."))
        self._listed.update(games)

    def ignored_ruling(self) -> Where | None:
        """A finished table whose result was not worked out again after a ruling."""
        tables = self.state.tables
        return next((at for at in self._ruled if at in tables and tables[at].outcomes is not None), None)

    def read(self, line: lines.AtTable) -> None:
        if isinstance(line, lines.GameRuled):
            return self._ruling(line)
        if isinstance(line, lines.REPORTING):
            return None
        state, table = self.state, self.state.tables[line.where]
        finished = table.outcomes is not None
        match line:
            case lines.AbsenceExcused():
                seat = table.entries.index(line.entry)
                came = table.outcomes is not None and not table.outcomes[seat].absent
                return require(not came, _("It excuses an entry that came."))
            case lines.TableKept():
                return None
            case lines.SidesDropped(away=True):
                away = all(line.where[:2] in state.entries[entry].away for entry in line.entries)
                require(away and not finished, _("It takes an entry from its table that is not away."))
            case lines.TableReopened(by=str()) if table.arrangement and table.arrangement.settled:
                return self.corrected.add(line.where[:2])
            case lines.SidesDropped():
                gone = all(state.entries[entry].status != "entered" for entry in line.entries)
                require(gone, _("It takes an entry from its table that had not left."))
        typed = isinstance(line, lines.TableFinished) and line.typed
        require(
            not finished or typed or line.where in self._ruled,
            _("It changes a result, and nobody ruled on it."),
        )
        if isinstance(line, lines.TableFinished):
            self._games(line.where, line.games)
            self._result(line, table)
            require(
                not line.corrected or (typed and finished), _("It is marked as a correction, and is none.")
            )
            if finished:
                self.corrected.add(line.where[:2])
        elif isinstance(line, lines.SidesDropped) and set(table.entries) <= set(line.entries):
            self._ruled.pop(line.where, None)
        return None

    def remove(self, line: lines.TablesRemoved) -> None:
        state, key = self.state, (line.stage, line.round)
        places = [Where(*key, table.group, table.number) for table in line.tables]
        sources = {state.tables[where].source for where in places}
        if line.cause == "reseat":
            whole = set(places) == {where for where in state.tables if where[:2] == key}
            require(
                key == max(state.rounds) and whole, _("Only the latest round is seated again, and whole.")
            )
            require(sources <= {None}, _("It takes away a result, and nobody ruled on it."))
        elif line.cause == "dropped":
            whole = set(places) == {where for where in state.tables if where[:2] == key}
            require(key == max(state.rounds) and whole, _("Only the latest round is dropped, and whole."))
            require(sources <= {None, "bye"}, _("It takes away a result, and nobody ruled on it."))
        elif line.cause == "end":
            undecided = {None, "bye"} if line.stage > 1 else {None}
            require(
                bool(places) and sources <= undecided, _("It takes away a result, and nobody ruled on it.")
            )
        else:
            follows = any(corrected < key for corrected in self.corrected)
            require(follows, _("It follows the correction of an earlier round, and none was made."))
            # A corrected grand final may call for its reset.
            known = key in state.rounds or (line.stage, line.round - 1) in self.corrected
            require(known, _("It names a round that was never seated."))
        for where, table in zip(places, line.tables, strict=True):
            self._games(where, table.games)

    def _ruling(self, line: lines.GameRuled) -> None:
        before, __ = self.state.heads.get(line.game, (0, ""))
        require(
            before < line.event <= line.seq, _("Its ruling does not come after what the log has of the game.")
        )
        if line.kind == "dismiss":
            return
        table = self.state.tables[line.where]
        if table.outcomes is not None or line.game in self._listed:
            counts = any(game.id == line.game and not game.void for game in table.games)
            require(counts, _("It rules on a game that does not count at this table."))
        if table.outcomes is not None:
            self.corrected.add(line.where[:2])
        self._ruled[line.where].add(line.game)

    def _games(self, where: Where, games: Sequence[lines.GameHead]) -> None:
        table, listed = self.state.tables[where], [game.id for game in games]
        before = {game.id: game for game in table.games}
        require(distinct(listed), _("It lists a game twice."))
        require(self._ruled.pop(where, set()).union(before) <= set(listed), _("It drops a game."))
        for game in games:
            head = self.state.heads.get(game.id, (0, ""))
            if earlier := before.get(game.id):
                require(
                    (game.seq, game.hash) == head, _("It changes a finished game, and nobody ruled on it.")
                )
                require(game.void or not earlier.void, _("It counts a game that had been set aside."))
            else:
                require(game.id not in self._listed, _("It lists a game that was played at another table."))
                require((game.seq, game.hash) == head or game.seq > head[0], _("It takes back a ruling."))
        self._listed.update(listed)

    def _result(self, line: lines.TableFinished, table: TableState) -> None:
        state, size = self.state, len(table.entries)
        fits = len(line.outcomes) == size and all(one.place <= size for one in line.outcomes)
        require(fits, _("It does not give each of the table's entries a possible place."))
        counted = [game for game in line.games if not game.void]
        if line.report is not None:
            return  # `report_judging` has seen to it.
        if line.typed:
            typed = line.by is not None and not counted and line.source in ("walkover", "over_the_board")
            require(typed, _("A typed result names who typed it, and counts no game."))
        elif counted:
            online = line.source != "over_the_board" and not state.settings["over_the_board"]
            require(online, _("It counts a game that was played online, at a table that was not."))
            _check_seat_order(line.games, size)
            most = state.stages[line.stage - 1]["games_per_table"]
            require(len(counted) <= most, _("It counts more games than a table plays in this stage."))
        else:
            due = result_due(state, line, [], dealt=False)
            require((line.outcomes, line.source) == due, _("It is not the bye or walkover that was due."))


def result_due(
    state: State, line: lines.TableFinished, played: Sequence[Sequence[Outcome]], *, dealt: bool
) -> tuple[tuple[lines.Finish, ...], str]:
    """The outcomes and the source that the table's counted games give."""
    table = state.tables[line.where]
    if table.arrangement and table.arrangement.spared is not None:
        require(not played, _("It counts a game at a table that was settled as not played."))
        settled = arranging.walkover(table.entries, table.arrangement.spared)
        return tuple(lines.Finish(one.place, absent=one.absent) for one in settled), "walkover"
    away = table.excused | matches.missed(played)
    here = [
        entry for entry in table.entries if state.entries[entry].status == "entered" and entry not in away
    ]
    left_to_play = state.stages[line.stage - 1]["games_per_table"] - len(played)
    require(len(here) < 2 or not left_to_play, _("Two entries were there, and a game was not played."))
    outcomes, source = matches.table_result(table.entries, played, here, left_to_play, dealt=dealt)
    return tuple(lines.Finish(one.place, one.score, one.tricks, one.absent) for one in outcomes), source


def entries_in(game: lines.GameHead, at_table: Sequence[EntryId]) -> list[EntryId | None]:
    """In seat order, with None for one that is no longer at the table."""
    return [None if side == -1 else at_table[side] for side in game.sides]


def _check_seat_order(games: Sequence[lines.GameHead], size: int) -> None:
    """Seats rotate with each counted game. A game that is void now may have counted when the next opened."""
    counted = 0
    for earlier, game in enumerate(games):
        if not game.void:
            sides = sorted(set(game.sides) & set(range(size)))
            orders = (matches.seat_order(sides, played) for played in range(counted, earlier + 1))
            require(
                len(sides) > 1 and list(game.sides) in orders,
                _("A game was not seated in the table's order."),
            )
            counted += 1
