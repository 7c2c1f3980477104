"""Gives a small proof at once. A worker makes a big one, once for everyone who asks."""

import logging
from collections.abc import Iterator
from datetime import timedelta
from typing import IO
from uuid import UUID

import msgspec
from django.db.models import Count, Q, QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from games.models import Game
from tongist.accounts.models import User
from tongist.core.background import enqueue
from tongist.core.db.transactions import read_snapshot, sole_worker, write_transaction
from tongist.core.http.downloads import spooled
from tongist.core.keys import signing
from tongist.core.problems import Problem
from tournaments.audit.proof.writing import Shared
from tournaments.log import lines
from tournaments.models import Entry, KeptProof, LogHead, TableGame, Tournament
from tournaments.services.reports import proofs

logger = logging.getLogger(__name__)

ALL, SHARED = "all", "shared"
SMALL_LOG = 2_000  # lines and entries
# In events. A game's own queries and signatures cost as much as `GAME_COST` of them.
SMALL_PLAY, GAME_COST = 20_000, 100
MOST_EVENTS = 750_000  # about 200 MB, which `verify` still reads
# A big tournament's log may grow faster than a proof of it is made, so a copy this new is good enough.
FRESH = timedelta(seconds=30)
KEPT = timedelta(hours=1)
PIECE = 2**20
RETRY_SECONDS = 5
BEING_MADE = gettext_lazy("The proof is being made. Ask for it again in a few seconds.")


def proof_for(tournament: Tournament, entry: Entry | None) -> IO[bytes] | None:
    """The file, gzipped, or None while it is being made. For someone who may see the tournament."""
    entry_id = str(entry.id) if entry else None
    try:
        with read_snapshot():
            scope = _scope(tournament, entry)
            if scope is None:
                return spooled(proofs.whole_proof(proofs.shared_part(tournament.id), entry_id))
            kept = KeptProof.objects.filter(tournament=tournament, scope=scope).first()
            if kept and _is_good(kept, tournament) and (scope != SHARED or _covers(kept, entry)):
                if kept.fault:
                    raise Problem(500, "proof_failed", _(kept.fault))
                return spooled(
                    proofs.whole_proof(_shared_in(kept), entry_id) if scope == SHARED else _pieces(kept)
                )
    except proofs.KeyRotated:
        return proof_for(tournament, entry)
    if kept is None or kept.made_at is not None:
        with write_transaction():
            if kept:
                kept.delete()
            KeptProof.objects.bulk_create(
                [KeptProof(tournament=tournament, scope=scope)], ignore_conflicts=True
            )
            enqueue("tournaments.make_proofs")
    return None


def work() -> None:
    """One at a time, so that proofs never take more than one worker away from the games."""
    with sole_worker("proofs") as alone:
        while alone and (job := _waiting().order_by("asked_at").first()):
            _make(job)


def sweep() -> None:
    made_at = list(KeptProof.objects.values_list("made_at", flat=True))
    if None in made_at:
        enqueue("tournaments.make_proofs")
    if any(made_at):
        # A copy that was stored just as an account was erased has escaped the erasure.
        old = Q(made_at__lt=timezone.now() - KEPT) | ~Q(erasures=_erasures())
        KeptProof.objects.filter(old).exclude(made_at=None).only("id").delete()


def _scope(tournament: Tournament, entry: Entry | None) -> str | None:
    """What a worker must make for this proof, if anything."""
    games = Game.objects.filter(host=tournament.id).exclude(ended_at=None)
    if entry:
        games = games.filter(id__in=TableGame.objects.filter(table__sides__entry=entry).values("game_id"))
    play = games.aggregate(events=Sum("seq", default=0), games=Count("id"))
    if play["events"] > MOST_EVENTS:
        instead = (
            _("Each game has its own record.") if entry else _("Each entry has its own, at proof/?entry=ID.")
        )
        raise Problem(
            409, "proof_too_large", " ".join([_("These games are too many for one proof."), instead])
        )
    if play["events"] + GAME_COST * play["games"] > SMALL_PLAY:
        return str(entry.id) if entry else ALL
    return SHARED if _last_line(tournament.id) + tournament.entries.count() > SMALL_LOG else None


def _is_good(kept: KeptProof, tournament: Tournament) -> bool:
    if kept.made_at is None or (kept.public_key, kept.erasures) != (signing.public_key(), _erasures()):
        return False
    is_new = timedelta() <= timezone.now() - kept.made_at < FRESH
    if kept.fault:
        return is_new
    return kept.seq == _last_line(tournament.id) or (is_new and tournament.ended_at is None)


def _covers(shared: KeptProof, entry: Entry | None) -> bool:
    """Whether today's records still fit it. A later ruling lengthens one, and a later entry is not in it."""
    later = shared.tournament.log.filter(seq__gt=shared.seq)
    added = Q(type=lines.EntriesAdded.type, text__contains=str(entry.id)) if entry else Q()
    return not later.filter(Q(type=lines.GameRuled.type) | added).exists()


def _make(job: KeptProof) -> None:
    try:
        with read_snapshot():
            job.public_key, job.erasures = signing.public_key(), _erasures()
            shared = proofs.shared_part(job.tournament_id)
            job.seq = shared.seq
            if job.scope == SHARED:
                file = spooled([msgspec.msgpack.encode(shared)])
            else:
                file = spooled(proofs.whole_proof(shared, None if job.scope == ALL else job.scope))
    except proofs.KeyRotated:
        return
    except Exception as error:
        # Left waiting, it would hold up every proof behind it.
        logger.exception("Could not make a proof of tournament %s.", job.tournament_id)
        job.fault = (
            error.detail if isinstance(error, Problem) else gettext_noop("The proof could not be made.")
        )
    else:
        with file:
            _store(job, file)
    made = {name: getattr(job, name) for name in ("seq", "public_key", "erasures", "fault")}
    with write_transaction():
        # An erasure meanwhile has deleted the row, and then nothing is stored.
        KeptProof.objects.filter(id=job.id).update(made_at=timezone.now(), **made)


def _store(job: KeptProof, file: IO[bytes]) -> None:
    """In short steps, between which others may write. Nobody reads it until it has a `made_at`."""
    job.pieces.all().delete()  # A worker may have died halfway.
    while piece := file.read(PIECE):
        with write_transaction():
            if not KeptProof.objects.select_for_update().filter(id=job.id).exists():
                return
            job.pieces.create(data=piece)


def _pieces(kept: KeptProof) -> Iterator[bytes]:
    return map(bytes, kept.pieces.order_by("id").values_list("data", flat=True).iterator(1))


def _shared_in(kept: KeptProof) -> Shared:
    return msgspec.msgpack.decode(b"".join(_pieces(kept)), type=Shared)


def _waiting() -> QuerySet[KeptProof]:
    return KeptProof.objects.filter(made_at=None)


def _last_line(tournament_id: UUID) -> int:
    return LogHead.objects.filter(tournament=tournament_id).values_list("seq", flat=True).first() or 0


def _erasures() -> int:
    return User.objects.exclude(erased_at=None).count()
