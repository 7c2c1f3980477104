"""Tells players what an organiser has to say."""

from django.db.models import Q

from tongist.accounts.models import User
from tongist.accounts.services import letter, queue_letters
from tournaments.models import Announcement, Entry, Tournament
from tournaments.services import journal
from tournaments.services.checks import fill
from tournaments.services.locking import acting


def announce(actor: User, tournament: Tournament, subject: str, text: str) -> Announcement:
    """Where mail is set up, it also goes to everyone who is entered or waiting."""
    with acting(actor, tournament) as tournament:
        announcement = Announcement(tournament=tournament, author=actor)
        fill(announcement, {"subject": " ".join(subject.split()), "text": text})
        announcement.save()
        journal.record(actor, tournament, "announced", "Made an announcement", reason=announcement.subject)
        entries = tournament.entries.filter(status__in=[Entry.Status.ENTERED, Entry.Status.WAITING])
        readers = User.objects.filter(
            Q(id__in=entries.values("player")) | Q(id__in=entries.values("partner"))
        )
        heading = f"{tournament}: {announcement.subject}"
        body = (
            f"{announcement.text}\n\nSent by {actor.display_name or actor.username} for {tournament.league}."
        )
        queue_letters(letter(reader, heading, body, kind="announcement") for reader in readers)
    return announcement
