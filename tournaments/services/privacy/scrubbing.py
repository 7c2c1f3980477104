"""Takes an erased account's names and words out of leagues and tournaments.

Other people's text is searched only where the account took part, since a name may also be a common word.
"""

import re
from collections.abc import Collection
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from tongist.accounts.mentions import Mentions
from tongist.accounts.models import Mail, User
from tongist.core.models import Note
from tongist.core.streams.wakeups import wake
from tournaments import topics
from tournaments.models import (
    Announcement,
    AuditRun,
    CalendarEvent,
    Comment,
    Dispute,
    Entry,
    Invitation,
    JournalEntry,
    KeptProof,
    League,
    Penalty,
    Ruling,
    TableNote,
    Tournament,
)
from tournaments.services.entries.entries import entries_of, name_for
from tournaments.services.privacy import involvement

GONE = "(erased)"


def forget(was: User, erased: User) -> None:
    singles = entries_of(was).filter(partner=None)
    names = {was.username, was.display_name, *singles.values_list("name", flat=True)}
    mentions = Mentions([*names, was.email, was.confirmed_email])
    lines = JournalEntry.objects.filter(Q(actor=was) | Q(id__in=involvement.lines_naming(was)))
    entered = involvement.entries_ever_of(was).values("tournament")
    tournaments = Tournament.objects.filter(Q(id__in=entered) | Q(id__in=lines.values("tournament")))
    leagues = League.objects.filter(Q(id__in=lines.values("league")) | Q(id__in=tournaments.values("league")))

    words = _erase_notes(was, tournaments, mentions)
    _erase_penalties(was, tournaments, words)
    _erase_announcements(was)
    _erase_quotes(_mail_of(tournaments).filter(kind="dispute"), words)
    singles.update(name=erased.username, club="", renamed_at=timezone.now())
    _rename_teams(was, names)
    Invitation.objects.filter(account=was).delete()
    CalendarEvent.objects.filter(account=was).delete()
    TableNote.objects.filter(author=was).delete()
    KeptProof.objects.all().delete()

    founded = League.objects.filter(id__in=lines.filter(action="league_created").values("league"))
    for rows, field in [
        (_unchained_notes(tournaments, leagues), "text"),
        (Penalty.objects.filter(entry__tournament__in=tournaments), "reason"),
        (Announcement.objects.filter(tournament__in=tournaments), "subject"),
        (Announcement.objects.filter(tournament__in=tournaments), "text"),
        (TableNote.objects.filter(table__tournament__in=tournaments), "text"),
        (_mail_of(tournaments), "subject"),
        (_mail_of(tournaments), "body"),
        (founded, "name"),  # An organiser's first league is named after them.
    ]:
        _replace(rows, field, mentions, erased.username)
    _rename_in_invitation_mail(was, erased)
    for run in AuditRun.objects.filter(Q(league__in=leagues) | Q(league=None), faults__gt=0):
        run.findings = [mentions.replaced(finding, erased.username) for finding in run.findings]
        run.save(update_fields=["findings"])
    wake(*map(topics.tournament, tournaments.values_list("id", flat=True)))


def _erase_notes(was: User, tournaments: QuerySet[Tournament], mentions: Mentions) -> set[str]:
    """Its own, and the staff's about it. Returns what they said, for the copies to be found."""
    ids = {line.reason_id for line in involvement.lines_about(was) if line.reason_id}
    # A digest in the chain covers a ruling's reason, so that is kept whole or not at all.
    rulings = Ruling.objects.filter(game__host__in=tournaments.values("id"))
    for id_, text, disputer in rulings.values_list("reason", "reason__text", "dispute__opened_by"):
        if disputer == was.id or mentions.are_in(text):
            ids.add(id_)
    notes = Note.objects.filter(Q(author=was.id) | Q(id__in=ids))
    words = set(notes.values_list("text", flat=True))
    notes.update(text=GONE, salt="")
    notes.filter(id__in=Ruling.objects.values("reason")).update(text="")  # What the audit takes for erased.
    return words


def _erase_penalties(was: User, tournaments: QuerySet[Tournament], words: Collection[str]) -> None:
    """A penalty has no author, but its reason is a copy of a note."""
    Penalty.objects.filter(entry__in=entries_of(was)).update(reason=GONE)
    for penalty in Penalty.objects.filter(entry__tournament__in=tournaments):
        if penalty.reason.strip() in words:
            Penalty.objects.filter(id=penalty.id).update(reason=GONE)


def _erase_announcements(was: User) -> None:
    own = Announcement.objects.filter(author=was)
    for subject in own.values_list("subject", flat=True):
        Mail.objects.filter(kind="announcement", subject__endswith=f": {subject}").delete()
    own.update(subject=GONE, text=GONE)


def _erase_quotes(letters: QuerySet[Mail], words: Collection[str]) -> None:
    for id_, body in letters.exclude(body="").values_list("id", "body"):
        for quote in (f"\n\n{text}\n\n" for text in words):
            if quote in body:
                Mail.objects.filter(id=id_).exclude(body="").update(
                    body=body.replace(quote, f"\n\n{GONE}\n\n")
                )


def _rename_teams(was: User, names: Collection[str]) -> None:
    """A team keeps a name of its own. One made from its players' is made again, as they are now."""
    parts = Mentions(part for name in names for part in [name, *re.findall(r"\w{3,}", name)])
    teams = Entry.objects.exclude(partner=None).select_related("player", "partner")
    own = teams.filter(id__in=involvement.entries_ever_of(was))
    # The journal does not say which team a player left before their first table.
    left = teams.filter(
        tournament__in=involvement.lines_naming(was).filter(action="substituted").values("tournament")
    )
    whole = Mentions(names)
    named = [team for team in own if " & " in team.name or parts.are_in(team.name)]
    for team in {*named, *(team for team in left if whole.are_in(team.name))}:
        team.name = name_for([account for account in (team.player, team.partner) if account])
        team.renamed_at = timezone.now()
        team.save(update_fields=["name", "renamed_at"])


def _rename_in_invitation_mail(was: User, erased: User) -> None:
    """These name their league. Only its whole name is sought, as their other words lead into an account."""
    old, new = (f"\n\n{account}'s league " for account in (was, erased))
    for id_, body in Mail.objects.filter(kind="account", body__contains=old).values_list("id", "body"):
        Mail.objects.filter(id=id_).exclude(body="").update(body=body.replace(old, new))


def _unchained_notes(tournaments: QuerySet[Tournament], leagues: QuerySet[League]) -> QuerySet[Note]:
    lines = JournalEntry.objects.filter(
        Q(tournament__in=tournaments) | Q(tournament=None, league__in=leagues)
    )
    disputes = Dispute.objects.filter(table__tournament__in=tournaments)
    return Note.objects.filter(
        Q(id__in=lines.values("reason"))
        | Q(id__in=disputes.values("reason"))
        | Q(id__in=Comment.objects.filter(dispute__in=disputes).values("note"))
    ).exclude(id__in=Ruling.objects.values("reason"))


def _mail_of(tournaments: QuerySet[Tournament]) -> QuerySet[Mail]:
    """The kinds that name people, to those who play in these tournaments or run them."""
    entries = Entry.objects.filter(tournament__in=tournaments)
    readers = (
        Q(user__in=entries.values("player"))
        | Q(user__in=entries.values("partner"))
        | Q(user__in=tournaments.values("league__staff__account"))
        | Q(kind="dispute", user__is_league_staff=True)
    )
    return Mail.objects.filter(readers, kind__in=["table", "dispute", "announcement", "partner"])


def _replace(rows: QuerySet[Any], field: str, mentions: Mentions, by: str) -> None:
    longest = rows.model._meta.get_field(field).max_length
    texts = rows.values_list("pk", field).iterator()
    for id_, text in [(id_, text) for id_, text in texts if mentions.are_in(text)]:
        unchanged = rows.model.objects.filter(pk=id_, **{field: text})
        unchanged.update(**{field: mentions.replaced(text, by)[:longest]})
