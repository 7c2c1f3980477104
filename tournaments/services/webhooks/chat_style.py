"""The `discord` and `slack` styles: a tournament's next message, which takes in all that can share it."""

from collections.abc import Iterator, Sequence
from uuid import UUID

from tournaments.log import lines
from tournaments.log.chain import Logged
from tournaments.models import Announcement, Delivery, Tournament, Webhook
from tournaments.services.webhooks import chat_words
from tournaments.services.webhooks.chat_services import SERVICES, Message
from tournaments.services.webhooks.chat_topics import Reader, Topic
from tournaments.services.webhooks.cursors import Position
from tournaments.services.webhooks.parcels import TEST, Parcel, delivery_of, passing

LINES_A_LOOK = 1000
MOST_SENTENCES = 25


def parcels(webhook: Webhook, at: Position) -> Iterator[Parcel]:
    yield _Writer(webhook, at.tournament).next_after(at)


def body_of(delivery: Delivery) -> bytes:
    webhook = delivery.webhook
    if delivery.kind == TEST or delivery.tournament_id is None:
        return SERVICES[webhook.style].body(chat_words.test(webhook.league))
    return SERVICES[webhook.style].body(_Writer(webhook, delivery.tournament_id).again(delivery))


class _Writer:
    def __init__(self, webhook: Webhook, tournament: UUID) -> None:
        self.webhook, self.service, self.reader = webhook, SERVICES[webhook.style], Reader(tournament)
        self.tournament = Tournament.objects.select_related("league", "head").get(id=tournament)

    def next_after(self, at: Position) -> Parcel:
        if at.standings_due:
            return self._standings(self.reader.between(at.seq - 1, at.seq)[0], at)
        found = self.reader.between(at.seq, self.tournament.head.seq, LINES_A_LOOK)
        wanted = [one for one in found if self._topic(one) or self._calls_for_standings(one)]
        made = self.tournament.announcements.exclude(id__in=at.announcements).last()
        if made and (not wanted or made.created_at <= wanted[0].at):
            return self._announcement(made, at)
        if not wanted:
            last = found[-1].seq if len(found) == LINES_A_LOOK else self.tournament.head.seq
            return passing(at._replace(seq=last))
        first = wanted[0]
        if not (topic := self._topic(first)):
            return self._standings(first, at)
        if self.reader.stands_alone(first):
            message, last_told = self._of_a_round(first), first
        else:
            message, last_told = self._news(topic, wanted)
        reaches = at._replace(seq=last_told.seq, standings_due=self._calls_for_standings(last_told))
        return self._parcel(topic, first.hash, message, reaches, seq=first.seq, last_seq=last_told.seq)

    def again(self, delivery: Delivery) -> Message:
        if delivery.announcement:
            return chat_words.announcement(self.tournament, delivery.announcement)
        seq, last_seq = delivery.seq or 0, delivery.last_seq or 0
        first, *rest = self.reader.between(seq - 1, last_seq)
        if delivery.kind == Topic.STANDINGS:
            return chat_words.standings(self.tournament, first, self.reader)
        if self.reader.stands_alone(first):
            return self._of_a_round(first)
        told = [first, *(one for one in rest if self.reader.topic_of(one) == delivery.kind)]
        return chat_words.news(
            self.tournament, delivery.kind, first, chat_words.sentences(self.tournament, told)
        )

    def _announcement(self, made: Announcement, at: Position) -> Parcel:
        reaches = at._replace(announcements=(*at.announcements, made.id.hex))
        if not self.webhook.wants(Topic.ANNOUNCEMENTS):
            return passing(reaches)
        message = chat_words.announcement(self.tournament, made)
        return self._parcel(Topic.ANNOUNCEMENTS, made.id.hex, message, reaches, announcement=made)

    def _standings(self, after: Logged, at: Position) -> Parcel:
        reaches = at._replace(seq=after.seq, standings_due=False)
        if not self.webhook.wants(Topic.STANDINGS):
            return passing(reaches)
        message = chat_words.standings(self.tournament, after, self.reader)
        return self._parcel(Topic.STANDINGS, after.hash, message, reaches, seq=after.seq, last_seq=after.seq)

    def _of_a_round(self, logged: Logged) -> Message:
        if isinstance(logged.line, lines.RoundSeated):
            return chat_words.seating(self.tournament, logged.line, self.reader, self.service)
        assert isinstance(logged.line, lines.TableFinished)
        return chat_words.round_over(self.tournament, logged.line, self.reader)

    def _news(self, topic: Topic, wanted: Sequence[Logged]) -> tuple[Message, Logged]:
        """As many of the first lines as fit, and the last of them."""
        told: list[Logged] = []
        for logged in wanted[:MOST_SENTENCES]:
            if self._topic(logged) != topic or self.reader.stands_alone(logged):
                break
            told.append(logged)
            if self._calls_for_standings(logged):
                break
        said = chat_words.sentences(self.tournament, told)
        while (
            not self.service.fits(message := chat_words.news(self.tournament, topic, told[0], said))
            and said[1:]
        ):
            said.pop()
        return message, told[len(said) - 1]

    def _topic(self, logged: Logged) -> Topic | None:
        topic = self.reader.topic_of(logged)
        return topic if topic and self.webhook.wants(topic) else None

    def _calls_for_standings(self, logged: Logged) -> bool:
        return self.webhook.wants(Topic.STANDINGS) and self.reader.calls_for_standings(logged)

    def _parcel(
        self, topic: Topic, source: str, message: Message, reaches: Position, **fields: object
    ) -> Parcel:
        delivery = delivery_of(self.webhook, topic.value, source, tournament=self.tournament, **fields)
        return Parcel(delivery, self.service.body(message), reaches)
