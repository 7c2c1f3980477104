"""Where an account appears in leagues and tournaments."""

from collections.abc import Iterator

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from tongist.accounts.models import User
from tournaments.models import Entry, JournalEntry, Side
from tournaments.services.entries.entries import entries_of


def sides_of(account: User) -> QuerySet[Side]:
    return Side.objects.filter(Q(player=account) | Q(partner=account))


def entries_ever_of(account: User) -> QuerySet[Entry]:
    """With those that it played for until a substitute took over."""
    return entries_of(account) | Entry.objects.filter(id__in=sides_of(account).values("entry"))


def lines_naming(account: User) -> QuerySet[JournalEntry]:
    """Those with the account itself as a subject. The databases share no way to search inside JSON."""
    lines = JournalEntry.objects.alias(text=Cast("subjects", TextField()))
    return lines.filter(text__contains=str(account.id))


def lines_about(account: User) -> Iterator[JournalEntry]:
    """Those that it wrote, and those with it or one of its entries as a subject."""
    own = entries_of(account)
    ids = {str(id_) for id_ in (account.id, *own.values_list("id", flat=True))}
    near = Q(actor=account) | Q(tournament__in=own.values("tournament")) | Q(id__in=lines_naming(account))
    for line in JournalEntry.objects.filter(near).order_by("id").iterator(chunk_size=500):
        if line.actor_id == account.id or any(value in ids for _, value, *_ in line.subjects):
            yield line
