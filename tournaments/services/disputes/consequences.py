"""What a ruling or another correction changes, as the difference between a tournament before and after it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from msgspec.structs import replace

from games.models import Seat
from games.translation import Phrase
from tongist.accounts.models import User
from tournaments.formats import dependence, standings
from tournaments.formats.dependence import Where
from tournaments.formats.registry import format_of
from tournaments.formats.values import Competition, EntryId
from tournaments.models import Entry, Rating, Round, Side, Table, TableGame, Tournament
from tournaments.services.base import kept_tables, reading
from tournaments.services.base.freshness import Fact, digest_of
from tournaments.services.base.layout import where
from tournaments.services.play.propagation import Affected, Fate


class SeatChange(NamedTuple):
    player: str
    name: str
    score_before: int
    score_after: int
    place_before: int | None
    place_after: int | None


class StandingChange(NamedTuple):
    name: str
    rank_before: int
    rank_after: int
    points_before: float
    points_after: float


class RatingChange(NamedTuple):
    player: str
    name: str
    before: int | None
    after: int | None


class TableChange(NamedTuple):
    stage: int
    round: int
    label: str
    fate: Fate
    before: list[str]
    after: list[str] | None  # None until the tables before it have been played, and empty if it is not played


class Consequences(NamedTuple):
    seats: list[SeatChange]
    ratings: list[RatingChange]
    now_go_on: list[str]
    no_longer_go_on: list[str]
    tables: list[TableChange]
    reopens: bool
    champion_before: str | None = None
    champion_after: str | None = None
    would_go_on: Sequence[str] = ()  # but have withdrawn or are disqualified
    let_stand: Sequence[str] = ()  # what it means, in a sentence for each table
    title_between: Sequence[str] = ()  # who sits at a final that is yet to be decided
    standings: Sequence[StandingChange] = ()  # slow to work out, so added once the lock is let go
    seq: int = 0  # of the log's last line before the ruling

    @property
    def digest(self) -> str:
        """It leaves out scores, standings and ratings, which move with every deal and every other table.

        Labels are left out too, as they are in the reader's language.
        """
        places = [(seat.place_before, seat.place_after) for seat in self.seats]
        tables = [table._replace(label="", after=None) for table in self.tables]
        ending = [self.reopens, self.champion_before, self.champion_after]
        return digest_of([Fact([places, self.now_go_on, self.no_longer_go_on, tables, *ending], "")])

    @property
    def has_scores(self) -> bool:
        """A typed result may have none."""
        return any(seat.score_before or seat.score_after for seat in self.seats)

    @property
    def needs_choice(self) -> bool:
        return any(table.fate is not Fate.RESEATED for table in self.tables)


class Seated(NamedTuple):
    table: UUID
    label: Phrase
    published: bool
    entries: tuple[EntryId, ...]


class Snapshot:
    def __init__(self, subject: TableGame | Table | Tournament) -> None:
        """`subject` is what the action is about."""
        table = subject.table if isinstance(subject, TableGame) else subject
        tournament_id = table.tournament_id if isinstance(table, Table) else table.id
        self.tournament = tournament = Tournament.objects.get(id=tournament_id)
        self.competition = competition = reading.competition_of(tournament)
        self.seats = _seats_of(subject)
        self.champion = reading.champion_of(tournament)
        ratings = Rating.objects.filter(league=tournament.league_id)
        self.ratings = {player: round(value) for player, value in ratings.values_list("player", "value")}
        self.gone = competition.withdrawn | competition.disqualified
        self.going_on: set[EntryId] = set()
        self.due: set[EntryId] = set()  # to go on, if nobody had left
        if isinstance(table, Table):
            self.going_on = self.due = dependence.going_on(competition, where(table))
            if self.gone:
                self.due = dependence.going_on(replace(competition, withdrawn=frozenset()), where(table))
        self.kept = kept_tables.told(tournament)
        waiting = Round.objects.filter(stage__tournament=tournament, has_gaps=True)
        self.waiting = set(waiting.values_list("stage__number", "number"))
        unfinished = tournament.tables.filter(status__in=[Table.Status.SEATED, Table.Status.PLAYING])
        self.unfinished_rounds = _seated(tournament.tables.filter(round__in=unfinished.values("round")))
        self.finalists = self._finalists(competition)

    def _finalists(self, competition: Competition) -> Sequence[EntryId]:
        last = competition.stages[-1]
        format_ = format_of(last.settings)
        if not format_.is_bracket or len(last.groups) != 1:
            return ()
        plan = format_.plan(last.settings, len(last.groups[0])) if len(last.groups[0]) > 1 else ()
        final = max((table.round for table in plan if table.if_same is None), default=0)
        finals = self.tournament.tables.filter(
            round__stage__number=len(competition.stages), round__number__gte=final, number=1
        )
        return next(
            (one.entries for one in _seated(finals.exclude(status=Table.Status.FINISHED)).values()), ()
        )

    @cached_property
    def names(self) -> dict[EntryId, str]:
        entries = Entry.objects.filter(tournament=self.tournament).order_by()
        return {str(id_): name for id_, name in entries.values_list("id", "name")}

    def compared_with(self, after: "Snapshot", affected: list[Affected]) -> Consequences:
        """Call it before the change is rolled back."""
        names = after.names
        return Consequences(
            seats=[
                SeatChange(player, name, score, new_score, place, new_place)
                for (player, name, score, place), (*__, new_score, new_place) in zip(
                    self.seats, after.seats, strict=True
                )
            ],
            ratings=self._ratings_moved(after),
            now_go_on=sorted(names[entry] for entry in after.going_on - self.going_on - after.gone),
            no_longer_go_on=sorted(names[entry] for entry in self.going_on - after.going_on - after.gone),
            would_go_on=sorted(names[entry] for entry in (after.due - self.due) & after.gone),
            let_stand=[one.text for one in after.kept if one not in self.kept],
            title_between=[names[entry] for entry in after.finalists] if affected else [],
            tables=after._table_changes(affected or self._seated_again(after)),
            reopens=self.tournament.ended_at is not None and after.tournament.ended_at is None,
            champion_before=self.champion.name if self.champion else None,
            champion_after=after.champion.name if after.champion else None,
        )

    def standings_moved(self, after: "Snapshot") -> list[StandingChange]:
        """It reads nothing more, once `compared_with` has been called."""
        old = {row.entry: row for row in standings.standings(self.competition)}
        return [
            StandingChange(after.names[new.entry], was.rank, new.rank, was.points, new.points)
            for new in standings.standings(after.competition)
            if (was := old.get(new.entry)) and (was.rank, was.points) != (new.rank, new.points)
        ]

    def _ratings_moved(self, after: "Snapshot") -> list[RatingChange]:
        moved = [
            one for one in self.ratings | after.ratings if self.ratings.get(one) != after.ratings.get(one)
        ]
        players = User.objects.only("username", "display_name").in_bulk(moved)
        return [
            RatingChange(
                players[one].username, players[one].name, self.ratings.get(one), after.ratings.get(one)
            )
            for one in moved
        ]

    def _seated_again(self, after: "Snapshot") -> list[Affected]:
        """The tables of a published round that was seated afresh, as when someone leaves a Swiss."""
        rounds = {
            at[:2]
            for at, seated in self.unfinished_rounds.items()
            if seated.published and after.unfinished_rounds.get(at, seated).table != seated.table
        }
        return [
            Affected(at, seated.label, seated.entries, Fate.RESEATED, own=False)
            for at, seated in self.unfinished_rounds.items()
            if at[:2] in rounds
        ]

    def _table_changes(self, tables: list[Affected]) -> list[TableChange]:
        rounds = {table.where.round for table in tables}
        seated, changes = _seated(self.tournament.tables.filter(round__number__in=rounds)), []
        for at, label, entries, fate, *__ in tables:
            now: list[str] | None = None if at[:2] in self.waiting else []
            if at in seated:
                now = [self.names[entry] for entry in seated[at].entries]
            before = [self.names[entry] for entry in entries]
            changes.append(TableChange(at.stage, at.round, str(label), fate, before, now))
        return changes


def _seated(tables: QuerySet[Table]) -> dict[Where, Seated]:
    """Plain values, since the lock is held and a round may have thousands of tables."""
    place = ("round__stage__number", "round__number", "group", "number")
    rows = (
        tables.exclude(status=Table.Status.VOID)
        .order_by(*place, "sides__position")
        .values_list(*place, "id", "label", "round__published", "sides__entry")
    )
    seated = {}
    for (*numbers, id_, label, published), sides in groupby(rows, key=lambda row: row[:-1]):
        at, entries = Where(*numbers), tuple(str(side[-1]) for side in sides)
        seated[at] = Seated(id_, kept_tables.name_of(label, at), published, entries)
    return seated


def _seats_of(subject: TableGame | Table | Tournament) -> list[tuple[str, str, int, int | None]]:
    if isinstance(subject, TableGame):
        seats = Seat.objects.filter(game=subject.game_id).select_related("player")
        counts = not TableGame.objects.get(id=subject.id).void
        return [
            (one.player.username, one.player.name, one.score, one.place if counts else None) for one in seats
        ]
    if isinstance(subject, Table):
        sides = Side.objects.filter(table=subject).select_related("entry")
        return [
            (side.entry.name, side.entry.name, side.score, None if side.absent else side.place)
            for side in sides
        ]
    return []
