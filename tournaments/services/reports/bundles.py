"""A tournament as one signed file, which `verify` checks offline. Draft rounds are left out."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import IO
from uuid import UUID

import msgspec
from django.db.models import Prefetch
from django.http.response import HttpResponseBase
from django.utils import timezone
from django.utils.translation import gettext as _

from games.audit.reader import canonical
from games.engine.rules import Rules
from games.engine.versions import written_options
from games.services.creation import rules_for
from games.services.reading import record_of
from games.translation import joined, phrase
from tongist.accounts.models import User
from tongist.core.db.transactions import read_snapshot
from tongist.core.http import downloads
from tongist.core.keys import signing
from tongist.core.problems import Problem
from tournaments import access
from tournaments.audit import bundle, conversion
from tournaments.formats.values import Competition
from tournaments.models import Role, Ruling, Table, TableGame, Tournament
from tournaments.services.base import reading

BATCH = 100


def bundle_for(viewer: User | None, tournament: Tournament) -> HttpResponseBase:
    """For someone who may see the tournament."""
    is_staff = access.has_role(viewer, tournament.league_id, Role.AUDITOR)
    if not is_staff and tournament.ended_at is None:
        raise Problem(
            409, "record_sealed", _("Until the tournament has ended, only its staff get the bundle.")
        )
    write = partial(write_bundle, tournament.id, with_reasons=is_staff)
    return downloads.download(write, downloads.attachment(f"bundle-{tournament.id}.json"))


def write_bundle(tournament_id: UUID, file: IO[bytes], *, with_reasons: bool = True) -> None:
    """As canonical text, so that it is hashed as it is written, a table at a time."""
    while True:
        digest, first_key = hashlib.sha256(), signing.public_key()
        with read_snapshot():
            tournament = Tournament.objects.select_related("league").get(id=tournament_id)
            for piece in _canonical(_fields(tournament, first_key, with_reasons)):
                digest.update(piece)
                file.write(piece)
        digest.update(b"}")
        key, signature = signing.key_and_signature(bundle.message_for(str(tournament_id), digest.hexdigest()))
        if key == first_key:
            file.write(b',"signature":"%b"}' % signature.encode())
            return
        # It was rotated meanwhile, and the signature covers it.
        file.seek(0)
        file.truncate()


def _canonical(fields: dict[str, object]) -> Iterator[bytes]:
    """All but the closing brace. An iterator is written as a list."""

    def text(value: object) -> bytes:
        return canonical(msgspec.to_builtins(value)).encode()

    for index, (name, value) in enumerate(sorted(fields.items())):
        yield (b"," if index else b"{") + text(name) + b":"
        if isinstance(value, Iterator):
            yield b"["
            yield from (b"," * bool(at) + text(item) for at, item in enumerate(value))
            yield b"]"
        else:
            yield text(value)


def _fields(tournament: Tournament, key: str, with_reasons: bool) -> dict[str, object]:
    """Those of a `bundle.Bundle`."""
    competition, stages = reading.published_competition(tournament), list(tournament.stages.all())
    rules = rules_for(tournament.rules, stages[0].table_size)
    unknown = list(conversion.unknown_to_bundle(competition, rules))
    # It would pass them off as the organiser's word.
    if tournament.over_the_board and tournament.journal.filter(action="result_reported").exists():
        unknown.append(phrase("results that players reported"))
    if tournament.times_are_agreed and tournament.tables.filter(settled=True).exists():
        unknown.append(phrase("tables that were settled at their deadline"))
    if unknown:
        # A phrase, since the file is written in English and the refusal is for its reader.
        detail = phrase(
            "This tournament has no bundle: {format} cannot describe {things}. "
            "Its proof can: fetch proof/ instead.",
            format=bundle.BUNDLE_FORMAT,
            things=joined(unknown),
        )
        raise Problem(409, "bundle_unsupported", detail)
    reasons = _reasons(tournament) if with_reasons else {}
    links = Prefetch("games", TableGame.objects.select_related("game"))
    tables = tournament.tables.filter(round__published=True).with_stage().prefetch_related("sides", links)
    return {
        "format": bundle.BUNDLE_FORMAT,
        "exported_at": timezone.now(),
        "public_key": key,
        "with_reasons": with_reasons,
        "tournament": _heading(tournament, rules, competition),
        "stages": [
            bundle.Stage(
                conversion.narrowed(record.settings, bundle.Settings), stage.games_per_table, record.groups
            )
            for stage, record in zip(stages, competition.stages, strict=True)
        ],
        "entries": (
            bundle.Entry(str(entry.id), entry.name, tuple(map(str, entry.account_ids)), entry.status)
            for entry in reading.taking_part(tournament).iterator(BATCH)
        ),
        "penalties": (conversion.narrowed(penalty, bundle.Penalty) for penalty in competition.penalties),
        "journal": (
            bundle.JournalLine(
                line.at,
                str(line.actor_id) if line.actor_id else None,
                line.action,
                line.template,
                tuple((kind, value) for kind, value, *__ in line.subjects),
                line.reason.text if line.reason and with_reasons else None,
            )
            for line in tournament.journal.select_related("reason").order_by("id").iterator(BATCH)
        ),
        "tables": (_table(table, reasons) for table in tables.iterator(BATCH)),
        "standings": iter(conversion.standing_rows(competition)),
    }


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
