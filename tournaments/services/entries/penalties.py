"""Points taken off an entry in the stage that it is in. They count from the next seating."""

from decimal import Decimal

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from tongist.accounts.models import User
from tongist.core.problems import Invalid, Problem
from tournaments import access
from tournaments.log import lines
from tournaments.models import Entry, Penalty, Role
from tournaments.services.base import journal, limits
from tournaments.services.base.checks import fill
from tournaments.services.base.locking import acting, require_amendable
from tournaments.services.play import draft_upkeep, propagation


def penalise(actor: User, entry: Entry, points: Decimal, reason: str) -> Penalty:
    journal.require_reason(reason)
    if points <= 0:
        raise Invalid("points", _("Give the points to take off, as a number above 0."))
    with acting(actor, entry.tournament, Role.REFEREE) as tournament:
        require_amendable(tournament)
        access.require_impartial(actor, tournament, [entry.id], Role.REFEREE)
        # While a cut is only a draft, the penalty goes on the stage before, and so bears on the cut.
        begun = tournament.stages.filter(Q(number=1) | Q(seated_rounds__published=True)).distinct()
        reached = [stage for stage in begun if any(str(entry.id) in group for group in stage.field)]
        if not reached:
            raise Problem(409, "not_started", _("{entry} has not taken part yet.").format(entry=entry))
        limits.PENALTIES.require_room(entry.penalties.all())
        penalty = Penalty(entry=entry, stage=reached[-1])
        fill(penalty, {"points": points, "reason": reason})
        penalty.save()
        line = lines.PenaltyGiven(
            str(penalty.id), str(entry.id), penalty.stage.number, f"{penalty.points:.2f}"
        )
        journal.record(
            actor,
            tournament,
            "penalised",
            gettext_noop("Took {} point off {}") if points == 1 else gettext_noop("Took {} points off {}"),
            _points(penalty),
            entry,
            reason=reason,
            line=line,
        )
        propagation.keep_cut(actor, tournament, penalty.stage.number)
        draft_upkeep.refresh_draft(tournament)
    return penalty


def revoke(actor: User, penalty: Penalty, reason: str = "") -> Penalty:
    with acting(actor, penalty.entry.tournament, Role.REFEREE) as tournament:
        require_amendable(tournament)
        access.require_impartial(actor, tournament, [penalty.entry_id], Role.REFEREE)
        penalty.refresh_from_db()
        if penalty.revoked_at is None:
            penalty.revoked_at = timezone.now()
            penalty.save(update_fields=["revoked_at"])
            if penalty.points == 1:
                template = gettext_noop("Took back the penalty of {} point on {}")
            else:
                template = gettext_noop("Took back the penalty of {} points on {}")
            line = lines.PenaltyLifted(str(penalty.id))
            journal.record(
                actor,
                tournament,
                "penalty_revoked",
                template,
                _points(penalty),
                penalty.entry,
                reason=reason,
                line=line,
            )
            propagation.keep_cut(actor, tournament, penalty.stage.number)
            draft_upkeep.refresh_draft(tournament)
    return penalty


def _points(penalty: Penalty) -> str:
    return f"{penalty.points.normalize():f}"
