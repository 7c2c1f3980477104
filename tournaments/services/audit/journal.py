"""Lines that are missing from the journal, where something else shows that they were written."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from django.db import connection
from django.db.models import Count
from django.utils.translation import gettext as _

from tournaments.models import Dispute, JournalEntry, League, Round, Ruling, Tournament


def numbering_faults() -> Iterator[str]:
    """PostgreSQL uses up a number even in a transaction that is rolled back, so only SQLite can tell."""
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [JournalEntry._meta.db_table])
        (issued,) = cursor.fetchone()
    ids = JournalEntry.objects.order_by("id").values_list("id", flat=True)
    for before, after in pairwise(ids.iterator()):
        if after > before + 1:
            yield _("the lines between {before} and {after} were removed").format(before=before, after=after)
    if (last := ids.last()) and last < (issued or 0):
        yield _("it was cut after line {last}, and ran to line {issued}").format(last=last, issued=issued)


def league_faults(league: League) -> Iterator[str]:
    if not league.journal.filter(action="league_created").exists():
        yield _("its journal lacks the line for its creation")


def tournament_faults(tournament: Tournament) -> Iterator[str]:
    lines = Counter(dict(tournament.journal.order_by().values_list("action").annotate(count=Count("id"))))
    lines["finished"] += lines["closed"]
    rounds = Round.objects.filter(stage__tournament=tournament).count()
    disputes = Dispute.objects.filter(table__tournament=tournament)
    rulings = Ruling.objects.filter(game__host=tournament.id)
    due = {
        "started": int(rounds > 0),
        "round_seated": rounds,
        "disputed": disputes.count(),
        "dispute_lapsed": disputes.filter(status=Dispute.Status.LAPSED).count(),
        "ruled": rulings.count(),
        "finished": int(tournament.status == Tournament.Status.FINISHED),
        "cancelled": int(tournament.status == Tournament.Status.CANCELLED),
    }
    for action, count in due.items():
        if lines[action] < count:
            yield _('its journal has {lines} lines of the kind "{action}", and should have {count}').format(
                lines=lines[action], action=action, count=count
            )
    if lines["disputed"] > due["disputed"]:
        yield _("its journal tells of {disputed} disputes, and {left} are left").format(
            disputed=lines["disputed"], left=due["disputed"]
        )
    for id_ in disputes.filter(status=Dispute.Status.RULED, rulings=None).values_list("id", flat=True):
        yield _("dispute {id} is marked as ruled on, and has no ruling").format(id=id_)
    answered = disputes.exclude(status=Dispute.Status.RULED).filter(rulings__isnull=False)
    for id_, status in answered.values_list("id", "status"):
        yield _("dispute {id} has a ruling, and is marked as {status}").format(id=id_, status=status)
