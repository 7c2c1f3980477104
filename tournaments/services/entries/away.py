"""Says which rounds an entry will miss. The formats leave it out of those that are not seated yet."""

from collections import Counter
from collections.abc import Collection

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.translation import joined, phrase
from tongist.accounts.models import User
from tongist.core.problems import Invalid, Problem
from tournaments import access
from tournaments.formats.registry import format_of
from tournaments.log import lines
from tournaments.models import Away, Entry, JournalEntry, Role, Round, Table, Tournament
from tournaments.services.base import journal, limits, log, reading
from tournaments.services.base.away_rounds import Choice, choices_of, stage_in_play
from tournaments.services.base.layout import where
from tournaments.services.base.locking import locked, require_not_ended
from tournaments.services.base.words import entry_is
from tournaments.services.play import draft_upkeep, matches, progress, reseating, seating


def set_away(
    actor: User,
    entry: Entry,
    rounds: Collection[int],
    stage: int | None = None,
    reason: str = "",
    *,
    seat_again: bool = False,
) -> Entry:
    """`rounds` replace the entry's in `stage`, or in the stage in play. Those that are past stay."""
    with locked(entry.tournament_id) as tournament:
        stage = stage or stage_in_play(tournament)
        return set_all(actor, entry, {stage: rounds}, reason, seat_again=seat_again)


def set_all(
    actor: User,
    entry: Entry,
    by_stage: dict[int, Collection[int]],
    reason: str = "",
    *,
    seat_again: bool = False,
    is_whole: bool = False,
) -> Entry:
    """As `set_away`, for several stages at once. `seat_again` lets a published round take the entry back.

    A list that leaves out a seated round asks for it back only if it `is_whole`, or empty. Otherwise it is
    taken to be of the rounds to come.
    """
    if actor.id not in entry.account_ids or seat_again:
        access.require(actor, entry.tournament.league_id, Role.ORGANISER)
    with locked(entry.tournament_id) as tournament:
        require_not_ended(tournament)
        entry.refresh_from_db()
        if entry.status != Entry.Status.ENTERED:
            raise Problem(409, "not_entered", entry_is(entry.name, entry.status))
        organises = access.has_role(actor, tournament.league_id, Role.ORGANISER)
        choices = choices_of(tournament, entry)
        for stage, rounds in by_stage.items():
            _require_rounds(tournament, stage, rounds, choices)
        again = unopened_round(tournament)
        changing = [one for one in choices if one.away != (one.round in by_stage.get(one.stage, ()))]
        added = [one for one in changing if not one.away]
        dropped = [
            one
            for one in changing
            if one.away
            and one.stage in by_stage
            and _may_drop(one, again, seat_again, asked=is_whole or not by_stage[one.stage])
        ]
        if not added and not dropped:
            return entry
        if not organises:
            changes = JournalEntry.objects.filter(tournament=tournament, actor=actor, action="away")
            limits.AWAY_CHANGES.require_room(changes)
        _require_within_limit(tournament, sum(one.away for one in choices) - len(dropped), len(added))
        tables = [_table_to_leave(actor, one, organises) for one in added if one.seated]
        _save(actor, tournament, entry, added, dropped, reason)
        if again and any(one.seated for one in dropped):
            reseating.seat_again(tournament, again, actor)
            journal.record(
                actor,
                tournament,
                "reseated",
                gettext_noop("Seated round {} again with {}"),
                again.number,
                entry,
            )
        for table in tables:
            _leave_table(tournament, entry, table)
        draft_upkeep.refresh_draft(tournament)
        progress.advance_locked(tournament)
    return entry


def _require_rounds(
    tournament: Tournament, number: int, rounds: Collection[int], choices: list[Choice]
) -> None:
    stage = next((one for one in tournament.stages.defer("field") if one.number == number), None)
    if stage is None:
        raise Invalid("stage", _("This tournament has no stage {number}.").format(number=number))
    known = [choice.round for choice in choices if choice.stage == number]
    if not (unknown := set(rounds).difference(known)):
        return
    if format_of(stage).is_bracket:
        detail = _(
            "Nobody can be away from a {format}: whoever misses a table is out. Ask the organiser to "
            "move your table, or withdraw."
        ).format(format=_(format_of(stage).label).lower())
        raise Problem(409, "not_in_a_bracket", detail)
    if not known:
        raise Problem(
            409, "not_in_stage", _("This entry does not play in stage {number}.").format(number=number)
        )
    raise Invalid(
        "rounds",
        _("There is no round {number}. As things stand, they run from 1 to {last}.").format(
            number=min(unknown), last=max(known)
        ),
    )


def _require_within_limit(tournament: Tournament, kept: int, more: int) -> None:
    if more and kept + more > (most := tournament.away_limit):
        if most:
            detail = _(
                "That is too many rounds. An entry may be away from {most} at most, and this "
                "would make {count}."
            ).format(most=most, count=kept + more)
        else:
            detail = _("The organiser allows no rounds away.")
        raise Problem(409, "too_many_rounds_away", detail)


def unopened_round(tournament: Tournament) -> Round | None:
    round_ = reading.current_round(tournament)
    return round_ if round_ and round_.published and seating.is_unopened(round_) else None


def _may_drop(choice: Choice, again: Round | None, seat_again: bool, *, asked: bool) -> bool:
    if not choice.seated:
        return True
    if again is None or choice[:2] != (again.stage.number, again.number):
        return False
    if asked and not seat_again:
        detail = _(
            "{round} has been seated without this entry. Until it opens, the organiser can seat "
            "it again: tick the box that says so, or send seat_again."
        ).format(round=capfirst(choice.name))
        raise Problem(409, "already_seated", detail)
    return seat_again


def _table_to_leave(actor: User, choice: Choice, organises: bool) -> Table:
    """Once a table is open, not coming is a no-show. Until the deal the organiser may still say otherwise."""
    table, name = choice.table, choice.name
    if table is None:
        raise Problem(
            409,
            "already_seated",
            _("This entry has no table in {round}, which has been seated.").format(round=name),
        )
    if table.status == Table.Status.FINISHED:
        raise Problem(
            409,
            "already_played",
            _("{round} has a result for this entry.").format(round=capfirst(name)),
        )
    has_played = table.games.filter(void=False, game__ended_at__isnull=False).exists()
    if has_played or not (choice.is_open or organises) or not matches.take_back_undealt_game(actor, table):
        detail = _("The table of {round} has opened. A referee can excuse an absence from it.").format(
            round=name
        )
        raise Problem(409, "already_started", detail)
    return table


def _save(
    actor: User, tournament: Tournament, entry: Entry, added: list[Choice], dropped: list[Choice], reason: str
) -> None:
    for one in dropped:
        entry.away.filter(stage=one.stage, round=one.round).delete()
    Away.objects.bulk_create(Away(entry=entry, stage=one.stage, round=one.round) for one in added)
    growth = Counter(one.stage for one in added)
    growth.subtract(one.stage for one in dropped)
    # Stages that lose rounds go first, so that no line is over the limit.
    for stage in sorted(growth, key=growth.__getitem__):
        rows = list(entry.away.filter(stage=stage))
        numbers = tuple(row.round for row in rows)
        line = lines.AwaySet(str(entry.id), stage, numbers, for_them=actor.id not in entry.account_ids)
        named = joined(row.name_phrase for row in rows) if rows else phrase("no round")
        journal.record(
            actor,
            tournament,
            "away",
            gettext_noop("Said that {} is away from {}"),
            entry,
            named,
            reason=reason,
            line=line,
        )


def _leave_table(tournament: Tournament, entry: Entry, table: Table) -> None:
    """As after a withdrawal, a Swiss round is seated again rather than give a bye out of turn."""
    spared = reseating.round_to_spare_a_bye(tournament, entry)
    table.sides.filter(entry=entry).delete()
    log.append(tournament, lines.SidesDropped(*where(table), (str(entry.id),), away=True))
    status = Table.Status.SEATED if table.sides.exists() else Table.Status.VOID
    Table.objects.filter(id=table.id).update(status=status, announced=False)
    if spared and spared.id == table.round_id:
        reseating.seat_again(tournament, spared)
        journal.record(
            None,
            tournament,
            "reseated",
            gettext_noop("Seated round {} again without {}"),
            spared.number,
            entry,
        )
