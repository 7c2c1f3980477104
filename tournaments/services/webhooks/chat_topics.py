"""Which lines of a log a chat hears of, and under which topic."""

from enum import StrEnum
from functools import cached_property
from uuid import UUID

from django.db.models import Count, Q, QuerySet

from tournaments.formats.dependence import Where
from tournaments.formats.registry import format_of
from tournaments.log import chain, lines
from tournaments.log.chain import Logged
from tournaments.models import LogLine, Round, Stage, Table

# A round with more tables is told of once when it is seated, and once when it is over.
MOST_TABLES = 25


class Topic(StrEnum):
    SEATINGS = "seatings"
    RESULTS = "results"
    STANDINGS = "standings"
    ANNOUNCEMENTS = "announcements"


ENDINGS: tuple[type[lines.Line], ...] = (lines.TournamentFinished, lines.TournamentClosed)
_TOPICS: dict[type[lines.Line], Topic] = {
    **dict.fromkeys(
        (lines.RoundSeated, lines.TablesRemoved, lines.TableKept, lines.Rescheduled, lines.TimeAgreed),
        Topic.SEATINGS,
    ),
    **dict.fromkeys(
        (
            *(lines.TableFinished, lines.TableReopened, lines.GameRuled, lines.TournamentReopened),
            *(lines.PenaltyGiven, lines.PenaltyLifted, lines.EntryDisqualified, lines.EntryReinstated),
        ),
        Topic.RESULTS,
    ),
    **dict.fromkeys(
        (lines.TournamentPaused, lines.TournamentResumed, lines.TournamentCancelled, lines.ServerRestored),
        Topic.ANNOUNCEMENTS,
    ),
}
TYPES = [kind.type for kind in (*_TOPICS, *ENDINGS)]


class Reader:
    """Of one tournament. Use it within one snapshot, since it compares the log with the rows."""

    def __init__(self, tournament: UUID) -> None:
        self.tournament = tournament
        self.log = LogLine.objects.filter(tournament=tournament)
        self._tables: dict[tuple[int, int], int] = {}
        self._last_results: dict[tuple[int, int], int | None] = {}

    def between(self, after: int, last: int, most: int | None = None) -> list[Logged]:
        rows = self.log.filter(seq__gt=after, seq__lte=last, type__in=TYPES).values_list("text", "hash")
        return [chain.read_line(*row) for row in rows[:most]]

    def topic_of(self, logged: Logged) -> Topic | None:
        """None for a line that is not told, or only through the standings."""
        match line := logged.line:
            case lines.RoundSeated() if self.is_big(line):
                told = not line.partial
            case lines.RoundSeated():
                told = bool(line.tables)
            case lines.TablesRemoved():
                told = bool(line.tables) and line.cause != "end"
            case lines.TableFinished() if self.is_big(line):
                told = self.is_correction(logged) or self.ends_round(logged)
            case lines.TableFinished():
                told = line.source != "bye"
            case lines.TimeAgreed() | lines.Rescheduled(number=int()):
                told = not self.is_big(line)
            case _:
                told = True
        return _TOPICS.get(type(line)) if told else None

    def stands_alone(self, logged: Logged) -> bool:
        """Whether it has a message to itself. Other lines are a sentence each, and may share one."""
        line = logged.line
        if isinstance(line, lines.TableFinished):
            return self.is_big(line) and not self.is_correction(logged)
        return isinstance(line, lines.RoundSeated) and not line.swapped

    def calls_for_standings(self, logged: Logged) -> bool:
        line = logged.line
        if not isinstance(line, lines.TableFinished):
            return isinstance(line, ENDINGS)
        if not self.ends_round(logged):
            return False
        endings = [kind.type for kind in ENDINGS]
        turning_points = [lines.RoundSeated.type, lines.TableFinished.type, *endings]
        following = self.log.filter(seq__gt=logged.seq, type__in=turning_points)
        if following.values_list("type", flat=True).first() in endings:
            return False  # The final standings say the same.
        if self.is_correction(logged):
            return True
        stage = self._rounds[line.stage, line.round].stage
        later_stages = Stage.objects.filter(tournament=self.tournament, number__gt=stage.number)
        if stage.rounds == line.round and not later_stages.exists():
            return False  # They will say the same, once a worker has written the end.
        # A bracket's next seating says who goes on, and so does more than standings could.
        return not format_of(stage).is_bracket

    def ends_round(self, logged: Logged) -> bool:
        """Whether it is the latest result of a round that has them all."""
        line = logged.line
        assert isinstance(line, lines.TableFinished)
        key = line.stage, line.round
        if key not in self._last_results:
            round_ = self._rounds.get(key)
            unfinished = [Table.Status.SEATED, Table.Status.PLAYING]
            is_over = (
                round_ and not round_.has_gaps and not round_.tables.filter(status__in=unfinished).exists()
            )
            results = self._results(stage=line.stage, round=line.round).values_list("seq", flat=True)
            self._last_results[key] = results.last() if is_over else None
        return self._last_results[key] == logged.seq

    def is_correction(self, logged: Logged) -> bool:
        line = logged.line
        if not isinstance(line, lines.TableFinished):
            return False
        if line.corrected or line.where not in self._ruled_on:
            return line.corrected
        return self._results(**line.where._asdict()).filter(seq__lt=logged.seq).exists()

    def is_big(self, line: lines.RoundSeated | lines.Rescheduled | lines.AtTable) -> bool:
        """A bracket's round is seated bit by bit, but will be about half as big as the one before."""
        before = self.tables_in(line.stage, line.round - 1) // 2
        return max(self.tables_in(line.stage, line.round), before) > MOST_TABLES

    def tables_in(self, stage: int, round_: int) -> int:
        if (key := (stage, round_)) not in self._tables:
            tables = Table.objects.filter(round=self._rounds.get(key)).order_by().values("group")
            # A table that was seated again is there twice.
            counts = tables.annotate(count=Count("number", distinct=True)).values_list("count", flat=True)
            self._tables[key] = sum(counts) if key in self._rounds else 0
        return self._tables[key]

    @cached_property
    def _rounds(self) -> dict[tuple[int, int], Round]:
        rounds = Round.objects.with_stage().filter(stage__tournament=self.tournament, published=True)
        return {(round_.stage.number, round_.number): round_ for round_ in rounds}

    @cached_property
    def _ruled_on(self) -> set[Where]:
        rows = self.log.filter(type=lines.GameRuled.type).values_list("text", "hash")
        return {line.where for row in rows if isinstance(line := chain.read_line(*row).line, lines.AtTable)}

    def _results(self, **place: int) -> QuerySet[LogLine]:
        """A line's text is canonical, so a field is always spelt in the same way."""
        fields = [f'"{name}":{value}' for name, value in place.items()]
        matches = [Q(text__contains=f"{field},") | Q(text__contains=f"{field}}}") for field in fields]
        return self.log.filter(*matches, type=lines.TableFinished.type)
