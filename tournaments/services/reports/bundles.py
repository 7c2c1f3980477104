"""A tournament as one signed file, which `verify` checks offline. Draft rounds are left out."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

import msgspec
from django.utils import timezone
from msgspec.structs import replace

from games.audit.reader import Json
from games.engine.rules import Rules
from games.engine.versions import written_options
from games.services.creation import rules_for
from games.services.reading import record_of
from tongist.accounts.models import User
from tongist.core.keys import signing
from tongist.core.problems import Problem
from tournaments import access
from tournaments.audit import bundle, conversion
from tournaments.formats.values import Competition
from tournaments.models import Role, Ruling, Table, TableGame, Tournament
from tournaments.services.base import reading
from tournaments.services.base.locking import locked


def bundle_for(viewer: User | None, tournament: Tournament) -> Json:
    """For someone who may see the tournament."""
    is_staff = access.has_role(viewer, tournament.league_id, Role.AUDITOR)
    if not is_staff and tournament.ended_at is None:
        raise Problem(409, "record_sealed", "Until the tournament has ended, only its staff get the bundle.")
    return bundle_of(tournament, with_reasons=is_staff)


def bundle_of(tournament: Tournament, *, with_reasons: bool = True) -> Json:
    # The lock makes the rows agree with each other. The records, which take the time, are read after it.
    with locked(tournament.id) as tournament:
        outline = _outline(tournament, with_reasons)
        tables = list(
            tournament.tables.filter(round__published=True)
            .with_stage()
            .prefetch_related("sides", "games__game")
        )
        reasons = _reasons(tournament) if with_reasons else {}
    whole = replace(outline, tables=tuple(_table(table, reasons) for table in tables))
    document: Json = msgspec.json.decode(msgspec.json.encode(whole))
    while True:
        key, signature = signing.key_and_signature(bundle.signed_message(document))
        if key == document["public_key"]:
            return {**document, "signature": signature}
        document["public_key"] = key  # It was rotated meanwhile, and the signature covers it.


def _outline(tournament: Tournament, with_reasons: bool) -> bundle.Bundle:
    competition, stages = reading.published_competition(tournament), list(tournament.stages.all())
    rules = rules_for(tournament.rules, stages[0].table_size)
    if unknown := conversion.unknown_to_bundle(competition, rules):
        detail = (
            f"This tournament has no bundle: {bundle.BUNDLE_FORMAT} cannot describe {', '.join(unknown)}."
        )
        raise Problem(409, "bundle_unsupported", f"{detail} Its proof can: fetch proof/ instead.")
    return bundle.Bundle(
        format=bundle.BUNDLE_FORMAT,
        exported_at=timezone.now(),
        public_key=signing.public_key(),
        with_reasons=with_reasons,
        tournament=_heading(tournament, rules, competition),
        stages=tuple(
            bundle.Stage(
                conversion.narrowed(record.settings, bundle.Settings), stage.games_per_table, record.groups
            )
            for stage, record in zip(stages, competition.stages, strict=True)
        ),
        entries=tuple(
            bundle.Entry(str(entry.id), entry.name, tuple(map(str, entry.account_ids)), entry.status)
            for entry in reading.taking_part(tournament)
        ),
        penalties=tuple(conversion.narrowed(penalty, bundle.Penalty) for penalty in competition.penalties),
        journal=tuple(
            bundle.JournalLine(
                line.at,
                str(line.actor_id) if line.actor_id else None,
                line.action,
                line.template,
                line.subjects,
                line.reason.text if line.reason and with_reasons else None,
            )
            for line in tournament.journal.select_related("reason").order_by("id")
        ),
        tables=(),
        standings=conversion.standing_rows(competition),
    )


def _heading(tournament: Tournament, rules: Rules, competition: Competition) -> bundle.Heading:
    options = written_options(rules)
    return bundle.Heading(
        id=str(tournament.id),
        name=tournament.name,
        league=tournament.league.name,
        status=tournament.status,
        rules={name: options[name] for name in tournament.rules if name in options},
        scoring=conversion.narrowed(competition.scoring, bundle.Scoring),
        draw=competition.draw,
    )


def _reasons(tournament: Tournament) -> dict[UUID, list[bundle.Reason]]:
    """An erased reason has lost its salt, and is left out."""
    reasons = defaultdict(list)
    rulings = Ruling.objects.filter(game__host=tournament.id).exclude(reason__salt="")
    for game_id, seq, salt, text in rulings.values_list("game_id", "seq", "reason__salt", "reason__text"):
        reasons[game_id].append(bundle.Reason(seq, salt, text))
    return reasons


def _table(table: Table, reasons: dict[UUID, list[bundle.Reason]]) -> bundle.Table:
    sides, finished = table.sides.all(), table.status == Table.Status.FINISHED
    result = (
        bundle.Outcome(
            str(side.entry_id), side.place or 0, side.score, side.tricks, side.absent, side.excused
        )
        for side in sides
    )
    return bundle.Table(
        stage=table.round.stage.number,
        round=table.round.number,
        group=table.group,
        number=table.number,
        status=table.status,
        source=table.source if finished else None,
        entries=tuple(str(side.entry_id) for side in sides),
        result=tuple(result) if finished else None,
        games=tuple(_game(link, reasons.get(link.game_id, [])) for link in table.games.all()),
    )


def _game(link: TableGame, reasons: Sequence[bundle.Reason]) -> bundle.Game:
    over = link.game.ended_at is not None
    return bundle.Game(
        id=str(link.game_id),
        entries=tuple(link.entries),
        void=link.void,
        record=record_of(link.game) if over else None,
        reasons=tuple(reasons) if over else (),
    )
