"""A tournament's log against the rules, and its rows against the log."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from games.models import Game
from tournaments.audit.judging import Judge, LogFault
from tournaments.log.chain import UnreadableLine
from tournaments.models import Tournament
from tournaments.services.base import keeping, log, read_model

MOST_NAMED = 10


def tournament_faults(tournament: Tournament) -> Iterator[str]:
    judge, kept = Judge(), keeping.stored_of(tournament.id)
    try:
        for logged in log.checked_lines(tournament.id):
            judge.read(logged)
            for name in keeping.untrue(kept, logged.hash, judge.state):
                yield _("the kept copy of its {name} differs from its log at line {seq}").format(
                    name=name, seq=logged.seq
                )
        judge.end()
    except log.DamagedLog as damaged:
        yield _("its log is damaged: {fault}").format(fault=damaged.fault)
        return
    except UnreadableLine:
        yield _("line {seq} of its log cannot be read").format(seq=judge.seq + 1)
        return
    except LogFault as fault:
        yield _("line {seq} of its log breaks the rules: {reason}").format(
            seq=fault.seq, reason=fault.reason.rstrip(".")
        )
        return
    if tournament.log.filter(seq__gt=judge.seq).exists():
        yield _("its log has lines after its signed head, line {seq}").format(seq=judge.seq)
    if judge.state.tournament != str(tournament.id):
        yield _("its log is another tournament's")
    differing = read_model.differences(tournament, judge.state)
    yield from (
        _("its rows differ from its log in {fact}").format(fact=fact) for fact in differing[:MOST_NAMED]
    )
    if len(differing) > MOST_NAMED:
        yield _("its rows differ from its log in {count} more ways").format(count=len(differing) - MOST_NAMED)
    settled = {game.id for table in judge.state.tables.values() if table.outcomes for game in table.games}
    for id_, seq, hash_ in Game.objects.filter(host=tournament.id).values_list("id", "seq", "head_hash"):
        if str(id_) in settled and (seq, hash_) != judge.state.heads[str(id_)]:
            yield _("game {id} does not end where its log says").format(id=id_)
