"""Audits that are asked for in the admin, and done by a worker."""

import time
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from tongist.accounts.models import User
from tongist.core import languages
from tongist.core.background import enqueue
from tongist.core.db.transactions import sole_worker, write_transaction
from tongist.core.problems import Problem
from tournaments import access
from tournaments.models import AuditRun, League, Role
from tournaments.services.audit.walk import Audit

MOST_FINDINGS_KEPT = 500
REPORT_SECONDS = 1.0
# After this long without a report, the task or its worker is taken to be lost.
SILENCE = timedelta(seconds=30)


def ask(actor: User, league: League | None) -> AuditRun:
    """With no league, for the whole database. An audit that is under way is not asked for twice."""
    if league is not None:
        access.require(actor, league.id, Role.AUDITOR)
    elif not actor.is_superuser:
        raise Problem(403, "forbidden", _("Only a superuser may audit the whole database."))
    with write_transaction():
        enqueue("tournaments.audit")
        under_way = _unfinished().filter(league=league).first()
        return under_way or AuditRun.objects.create(league=league, asked_by=actor)


def sweep() -> None:
    silent = _unfinished().filter(heard_at__lt=timezone.now() - SILENCE)
    if silent.exists():
        silent.update(heard_at=timezone.now())
        enqueue("tournaments.audit")


def work() -> None:
    """One at a time, so that audits never take more than one worker away from the games."""
    with sole_worker("audit") as alone:
        while alone and (run := _unfinished().order_by("heard_at").first()):
            with languages.override(run.asked_by.mail_language):  # The findings are stored in words.
                _carry_out(run)


def _carry_out(run: AuditRun) -> None:
    audit = Audit(run.league)
    run.done, run.total, run.faults, run.findings = 0, audit.total, 0, []
    report_at = 0.0
    for findings in audit.steps():
        run.done, run.faults = run.done + 1, run.faults + len(findings)
        run.findings += findings[: MOST_FINDINGS_KEPT - len(run.findings)]
        if time.monotonic() >= report_at:
            _report(run)
            report_at = time.monotonic() + REPORT_SECONDS
    run.total, run.finished_at = run.done, timezone.now()
    _report(run)


def _report(run: AuditRun) -> None:
    run.heard_at = timezone.now()
    with write_transaction():
        run.save()


def _unfinished() -> QuerySet[AuditRun]:
    return AuditRun.objects.filter(finished_at=None)
