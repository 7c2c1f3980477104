"""Writes the rows that follow from a tournament's log again. Drafts and names are left as they are."""

from decimal import Decimal
from uuid import UUID

import msgspec
from django.db.models import F
from django.utils import timezone
from msgspec.structs import astuple

from games.translation import phrase
from tongist.accounts.models import User
from tongist.core.problems import Problem
from tournaments.log.state import ReportState, State, TableState
from tournaments.models import (
    ApartPair,
    Away,
    Entry,
    KeptValue,
    Penalty,
    Report,
    Round,
    Side,
    Stage,
    Table,
    TableGame,
    Tournament,
)
from tournaments.services.base import arrangement_rows, keeping, log, read_model, reading
from tournaments.services.base.layout import where
from tournaments.services.base.locking import locked
from tournaments.services.entries.entries import name_for
from tournaments.services.play import board_results, holds

# Numbers and positions are unique, so rows step aside before any takes another's.
ASIDE = 20_000


def rebuild(tournament_id: UUID) -> list[str]:
    """Returns what was mended. All of it or, if the rows cannot be made to agree, none."""
    with locked(tournament_id) as tournament:
        state = log.state_of(tournament.id)
        try:
            mended = read_model.differences(tournament, state)
        except (Problem, LookupError, TypeError, ValueError):
            mended = ["its settings, which could not be read"]
        if mended:
            _write_settings(tournament, state)
            stages = _write_stages(tournament, state)
            _write_entries(tournament, state)
            _write_wishes(tournament, state)
            _write_penalties(tournament, state, stages)
            _write_tables(tournament, state, _write_rounds(tournament, state, stages))
            arrangement_rows.rewrite(tournament, state)
            holds.refresh(tournament)
            board_results.rate_again(tournament.tables.all())
            if left := read_model.differences(Tournament.objects.get(id=tournament_id), state):
                raise Problem(
                    409,
                    "not_rebuilt",
                    phrase("It has rows that its log knows nothing of: {fact}.", fact=left[0]),
                )
        untrue = keeping.untrue(keeping.stored_of(tournament.id), tournament.head.hash, state)
        mended += [f"the kept copy of its {name}" for name in untrue]
        KeptValue.objects.filter(tournament=tournament).only("id").delete()
    return mended


def _write_settings(tournament: Tournament, state: State) -> None:
    for name, value in state.settings.items():
        setattr(tournament, name, Tournament._meta.get_field(name).to_python(value))  # type: ignore[union-attr]
    tournament.independent_tables = state.independent_tables
    tournament.advance_at = timezone.now() if state.independent_tables else None
    tournament.status, tournament.closed_early, tournament.draw = state.status, state.closed_early, state.draw
    has_ended = state.status in (Tournament.Status.FINISHED, Tournament.Status.CANCELLED)
    tournament.ended_at = (tournament.ended_at or timezone.now()) if has_ended else None
    tournament.save()


def _write_stages(tournament: Tournament, state: State) -> dict[int, Stage]:
    latest = reading.current_round(tournament)
    drafted = latest.stage.number if latest and not latest.published else None
    stages = {}
    for number, settings in enumerate(state.stages, start=1):
        groups = state.groups.get(number, [])
        field = {} if number == drafted and not groups else {"field": groups}
        stages[number], _ = tournament.stages.update_or_create(number=number, defaults=settings | field)
    tournament.stages.filter(number__gt=len(stages), seated_rounds=None, penalties=None).delete()
    return stages


def _write_entries(tournament: Tournament, state: State) -> None:
    rows = Entry.objects.filter(tournament=tournament)
    stored = {str(entry.id): entry for entry in rows}
    strays = [id_ for id_ in stored if id_ not in state.entries]
    rows.filter(id__in=strays, sides=None, penalties=None).delete()
    rows.update(number=F("number") + ASIDE)
    positions = {id_: position for position, id_ in enumerate(state.seeding, start=1)}
    for number, (id_, logged) in enumerate(state.entries.items(), start=1):
        entry = stored.get(id_) or Entry(id=id_, tournament=tournament)
        entry.player_id, entry.partner_id = (*map(UUID, logged.accounts), None)[:2]  # type: ignore[assignment]
        entry.name = entry.name or name_for([User.objects.get(id=account) for account in logged.accounts])
        entry.status, entry.seed, entry.checked_in = logged.status, logged.seed, logged.checked_in
        entry.number, entry.position = number, positions.get(id_)
        entry.club_number, entry.no_shows_warned = logged.club, logged.warned
        entry.save()


def _write_wishes(tournament: Tournament, state: State) -> None:
    Away.objects.filter(entry__tournament=tournament).delete()
    Away.objects.bulk_create(
        Away(entry_id=id_, stage=stage, round=round_)
        for id_, entry in state.entries.items()
        for stage, round_ in entry.away
    )
    if reading.pairs_in(tournament) != state.apart:
        ApartPair.objects.filter(first__tournament=tournament).delete()
        ApartPair.objects.bulk_create(ApartPair(first_id=one, second_id=other) for one, other in state.apart)


def _write_penalties(tournament: Tournament, state: State, stages: dict[int, Stage]) -> None:
    stored = {str(row.id): row for row in Penalty.objects.filter(stage__tournament=tournament)}
    for id_, logged in state.penalties.items():
        row = stored.pop(id_, None) or Penalty(id=id_)
        row.entry_id, row.stage, row.points = UUID(logged.entry), stages[logged.stage], Decimal(logged.points)
        row.revoked_at = (row.revoked_at or timezone.now()) if id_ in state.lifted else None
        row.save()
    Penalty.objects.filter(id__in=stored).delete()


def _write_rounds(
    tournament: Tournament, state: State, stages: dict[int, Stage]
) -> dict[tuple[int, int], Round]:
    """An early end takes away the rounds that it empties."""
    keys = state.rounds if tournament.under_way else {at[:2] for at in state.tables}
    rounds = {}
    for stage, number in keys:
        values = {"published": True, "has_gaps": tournament.under_way and (stage, number) in state.gaps}
        rounds[stage, number], _ = stages[stage].seated_rounds.update_or_create(
            number=number, defaults={**values, "starts_at": state.starts.get((stage, number))}
        )
    return rounds


def _write_tables(tournament: Tournament, state: State, rounds: dict[tuple[int, int], Round]) -> None:
    stored = {str(table.id): table for table in tournament.tables.filter(round__published=True).with_stage()}
    places = {table.slot.id: at for at, table in state.tables.items()}
    misplaced = [id_ for id_, table in stored.items() if places.get(id_) != where(table)]
    Table.objects.filter(id__in=misplaced).update(status=Table.Status.VOID)
    for at, logged in state.tables.items():
        slot = logged.slot
        table = stored.get(slot.id) or Table(id=slot.id, tournament=tournament, announced=True)
        table.round, table.group, table.number = rounds[at[:2]], slot.group, slot.number
        table.label, table.rematches, table.source = slot.label, slot.rematches, logged.source or ""
        table.starts_at = slot.starts_at
        if logged.outcomes:
            table.status = Table.Status.FINISHED
        elif table.status not in (Table.Status.SEATED, Table.Status.PLAYING):
            in_play = table.games.filter(void=False).exists()
            table.status = Table.Status.PLAYING if in_play else Table.Status.SEATED
        table.save()
        _write_sides(table, logged)
        _write_report(table, logged.report)
        if logged.outcomes:
            _write_games(table, logged)
    published = Round.objects.filter(stage__tournament=tournament, published=True)
    strays = published.exclude(id__in=[round_.id for round_ in rounds.values()])
    Table.objects.filter(round__in=strays, games=None).delete()
    strays.filter(tables=None).delete()


def _write_sides(table: Table, logged: TableState) -> None:
    stored = {str(side.entry_id): side for side in table.sides.all()}
    table.sides.exclude(entry__in=map(UUID, logged.entries)).delete()
    table.sides.update(position=F("position") + ASIDE)
    for position, id_ in enumerate(logged.entries):
        if (side := stored.get(id_)) is None:
            entry = Entry.objects.get(id=id_)
            side = Side(table=table, entry=entry, player_id=entry.player_id, partner_id=entry.partner_id)
        side.position, side.excused = position, id_ in logged.excused
        finish = astuple(logged.outcomes[position]) if logged.outcomes else (None, 0, 0, False)
        side.place, side.score, side.tricks, side.absent = finish
        side.save()


def _write_report(table: Table, logged: ReportState | None) -> None:
    table.reports.exclude(id__in=[logged.id] if logged else []).update(
        status=Report.Status.REPLACED, counted_from=None
    )
    if logged is None:
        return
    values = {
        "table": table,
        "entry_id": logged.entry,
        "author_id": logged.by,
        "entries": list(logged.entries),
        "games": msgspec.to_builtins(logged.games),
        "status": logged.status,
        "objectors": sorted(logged.objectors),
    }
    may_stand = logged.status == Report.Status.WAITING and not logged.objectors
    times = {"at": logged.at, "due_at": logged.due_at, "counted_from": logged.at if may_stand else None}
    Report.objects.update_or_create(id=logged.id, defaults=values | times)


def _write_games(table: Table, logged: TableState) -> None:
    stored = {str(link.game_id): link for link in table.games.all()}
    table.games.exclude(game__in=[game.id for game in logged.games]).delete()
    for game in logged.games:
        link = (
            stored.get(game.id)
            or TableGame.objects.filter(game__id=game.id).first()
            or TableGame(game_id=game.id)
        )
        # Whoever has since left the table is not in the log's line.
        known = (
            link.entries if link.entries and len(link.entries) == len(game.sides) else [""] * len(game.sides)
        )
        entries = [
            logged.entries[side] if side >= 0 else was for side, was in zip(game.sides, known, strict=True)
        ]
        link.rated = link.rated and link.void == game.void
        link.table, link.entries, link.void = table, entries, game.void
        link.save()
