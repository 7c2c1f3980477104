"""Opening a dispute, talking about it, naming its referee, settling it, and letting it lapse."""

from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.models import Game, Seat
from games.services import replays
from tongist.accounts.models import User
from tongist.core import heartbeat, web_processes
from tongist.core.background import enqueue
from tongist.core.models import Note, Outage
from tongist.core.problems import Invalid, Problem
from tournaments import access
from tournaments.models import Comment, Dispute, Role, Table, TableGame, Tournament
from tournaments.models.base import InStage
from tournaments.services.base import journal, limits
from tournaments.services.base.locking import acting, locked, require_amendable
from tournaments.services.disputes import dispute_notices, dispute_reading
from tournaments.services.leagues import leagues
from tournaments.services.play import holds, progress, tables
from tournaments.services.play.propagation import Affected
from tournaments.services.play.tables import table_phrase

MAX_TEXT_LENGTH = 2000
# An open dispute holds tables back, so one player must not be able to do that for ever.
MOST_PER_PLAYER_AND_GAME = 3


def visible_to(user: User) -> InStage[Dispute]:
    """A dispute is for its table's players, its named referee and the league's staff."""
    return Dispute.objects.filter(dispute_reading.seating(user) | Q(id__in=queue_of(user).values("id")))


def queue_of(user: User) -> InStage[Dispute]:
    return Dispute.objects.filter(
        Q(table__tournament__in=access.tournaments_staffed_by(user)) | Q(referee=user)
    )


def sits_in(user: User, game_id: UUID) -> bool:
    return Seat.objects.filter(game=game_id, player=user).exists()


def is_player(user: User, dispute: Dispute) -> bool:
    return dispute_reading.at_tables_of(user).filter(id=dispute.id).exists()


def may_answer(user: User, tournament: Tournament, dispute: Dispute) -> bool:
    """With no game, it is whoever may type the table's result."""
    if dispute.game_id is not None:
        return may_rule(user, tournament, dispute.game_id, dispute)
    is_referee = access.has_role(user, tournament.league_id, Role.REFEREE)
    return is_referee and access.may_decide(user, tournament, tables.entries_at(dispute.table), Role.REFEREE)


def may_rule(user: User, tournament: Tournament, game_id: UUID, dispute: Dispute | None = None) -> bool:
    named = dispute is not None and dispute.referee_id == user.id
    if not (named or access.has_role(user, tournament.league_id, Role.REFEREE)) or sits_in(user, game_id):
        return False
    return access.may_decide(user, tournament, entries_in(game_id), Role.REFEREE)


def entries_in(game_id: UUID) -> list[str]:
    entries: list[str] = TableGame.objects.values_list("entries", flat=True).get(game=game_id)
    return list(filter(None, entries))


def open_at(table: Table) -> InStage[Dispute]:
    return Dispute.objects.filter(table=table, status=Dispute.Status.OPEN)


def link_of(game: Game) -> TableGame:
    link = TableGame.objects.filter(game=game).select_related("table__tournament").with_stage().first()
    if link is None:
        raise Problem(409, "no_referee", _("A friendly game has no referee. Anyone can verify its record."))
    return link


def open_dispute(
    player: User, game: Game, reason: str, round: int | None = None, seq: int | None = None
) -> Dispute:
    """On an event or on a round; with neither, on the game's latest event."""
    if not sits_in(player, game.id):
        raise Problem(403, "not_seated", _("Only a player at this table can dispute its game."))
    link, reason = link_of(game), read_text(reason, "reason")
    round, seq = replays.locate(game, round, seq)
    with locked(link.table.tournament_id) as tournament:
        link.refresh_from_db()
        require_amendable(tournament)
        if link.void:
            raise Problem(
                409, "game_void", _("This game counts for nothing, so there is nothing to dispute.")
            )
        return add(player, tournament, link.table, reason, game, round, seq)


def add(
    player: User, tournament: Tournament, table: Table, reason: str, game: Game | None, round: int, seq: int
) -> Dispute:
    """With no game, it is about the table's result. The caller holds the lock."""
    own = Dispute.objects.filter(table=table, game=game, opened_by=player)
    if own.filter(status=Dispute.Status.OPEN).exists():
        if game:
            detail = _("You have a dispute open on this game. Add a comment to it.")
        else:
            detail = _("You have a dispute open on this result. Add a comment to it.")
        raise Problem(409, "already_disputed", detail)
    if own.count() >= MOST_PER_PLAYER_AND_GAME:
        if game:
            detail = _("You cannot dispute this game again. Speak to the organiser.")
        else:
            detail = _("You cannot dispute this result again. Speak to the organiser.")
        raise Problem(409, "too_many_disputes", detail)
    lapse = tournament.dispute_lapse_seconds
    dispute = Dispute.objects.create(
        table=table,
        game=game,
        round=round,
        seq=seq,
        opened_by=player,
        reason=Note.objects.create(author=player.id, text=reason),
        lapses_at=timezone.now() + timedelta(seconds=lapse) if lapse else None,
    )
    journal.record(
        player, tournament, "disputed", gettext_noop("Opened a dispute at {}"), table_phrase(table)
    )
    holds.refresh(tournament)
    dispute_notices.tell_referees(dispute)
    return dispute


def comment(author: User, dispute: Dispute, text: str) -> Comment:
    """A referee's comment is an answer, and the dispute then no longer lapses."""
    text = read_text(text, "text")
    with locked(dispute.table.tournament_id) as tournament:
        seated = is_player(author, dispute)
        refereeing = not seated and may_answer(author, tournament, dispute)
        if not refereeing and not seated:
            raise Problem(403, "forbidden", _("Only the table's players and a referee may comment."))
        require_open(dispute)
        limits.COMMENTS.require_room(Comment.objects.filter(dispute=dispute, author=author))
        return _add_comment(author, dispute, text, is_answer=refereeing)


def _add_comment(author: User, dispute: Dispute, text: str, *, is_answer: bool) -> Comment:
    if is_answer:
        dispute.lapses_at = None
        dispute.save(update_fields=["lapses_at"])
    note = Note.objects.create(author=author.id, text=text)
    return Comment.objects.create(dispute=dispute, author=author, note=note)


def name_referee(actor: User, dispute: Dispute, referee: User) -> Dispute:
    """They may replay this game and rule on this dispute, and nothing more in the league."""
    with acting(actor, dispute.table.tournament) as tournament:
        require_open(dispute)
        if dispute.game_id is None:
            if not may_answer(referee, tournament, dispute):
                raise Invalid(
                    "referee", _("Only a referee of the league, from another table, can correct a result.")
                )
        elif sits_in(referee, dispute.game_id):
            raise Invalid(
                "referee",
                _("{referee} sits in this game, and so cannot rule on it.").format(referee=referee.name),
            )
        elif access.is_party(referee, tournament, entries_in(dispute.game_id)):
            raise Invalid(
                "referee",
                _("{referee} plays for an entry in this game, and so cannot rule on it.").format(
                    referee=referee.name
                ),
            )
        former, dispute.referee = dispute.referee, referee
        dispute.save(update_fields=["referee"])
        leagues.revoke_invitation(referee, unless_from=tournament.league)
        for account in filter(None, (former, referee)):
            leagues.refresh_admin_access(account)
        template = gettext_noop("Named {} to rule on the dispute at {}")
        journal.record(actor, tournament, "referee_named", template, referee, table_phrase(dispute.table))
        dispute_notices.tell_referees(dispute)
    return dispute


def type_result(
    actor: User, table: Table, reason: str = "", close_disputes: bool = False, **result: Any
) -> list[Affected]:
    """`tables.type_result`, which can also settle the table's open disputes."""
    with acting(actor, table.tournament, Role.REFEREE) as tournament:
        affected = tables.type_result(actor, table, reason=reason, **result)
        if close_disputes:
            tournament.refresh_from_db()
            settle(actor, tournament, open_at(table), reason or journal.TYPED_IN)
            progress.advance_locked(tournament)
    return affected


def settle(actor: User, tournament: Tournament, answered: InStage[Dispute], reason: str) -> None:
    """Closes disputes with `reason` as their last comment. The caller holds the lock, and then advances."""
    for dispute in answered.select_related("table", "opened_by"):
        if not may_answer(actor, tournament, dispute):
            raise Problem(
                403,
                "forbidden",
                _("Someone else must answer the dispute by {player}.").format(player=dispute.opened_by.name),
            )
        words = _add_comment(actor, dispute, read_text(reason, "text"), is_answer=True)
        dispute.status, dispute.closed_at = Dispute.Status.SETTLED, timezone.now()
        dispute.save(update_fields=["status", "closed_at"])
        template = gettext_noop("Settled the dispute by {} at {}")
        journal.record(
            actor, tournament, "dispute_settled", template, dispute.opened_by, table_phrase(dispute.table)
        )
        dispute_notices.tell_of_settling(dispute, words)
    holds.refresh(tournament)


def sweep() -> None:
    lost = Outage.objects.filter(ended_at__gt=Coalesce(OuterRef("lapse_since"), OuterRef("opened_at")))
    due = _lapsing().filter(Q(lapses_at__lte=timezone.now()) | Exists(lost))
    for tournament_id in due.order_by().values_list("table__tournament_id", flat=True).distinct():
        enqueue("tournaments.lapse_disputes", str(tournament_id))


def lapse_overdue(tournament_id: UUID | str) -> None:
    with locked(tournament_id) as tournament:
        known_until = heartbeat.outages_known_until()
        lapsing = _lapsing().filter(table__tournament=tournament)
        unanswered = web_processes.unanswered()  # A referee's answer may be among them.
        ids = [
            dispute.id
            for dispute in lapsing
            if (ends := _credit_outages(dispute)) <= known_until
            and not unanswered.holds(ends, dispute.id, dispute.game_id, dispute.table_id)
        ]
        overdue = Dispute.objects.filter(id__in=ids)
        for dispute in overdue:
            template = gettext_noop("A dispute at {} lapsed unanswered")
            journal.record(None, tournament, "dispute_lapsed", template, table_phrase(dispute.table))
            dispute_notices.tell_of_lapse(dispute)
        if overdue.update(status=Dispute.Status.LAPSED, closed_at=timezone.now()):
            holds.refresh(tournament)
            progress.advance_locked(tournament)


def require_open(dispute: Dispute) -> None:
    dispute.refresh_from_db()
    if dispute.status != Dispute.Status.OPEN:
        if dispute.status == Dispute.Status.LAPSED:
            raise Problem(409, "dispute_closed", _("This dispute has already lapsed."))
        raise Problem(409, "dispute_closed", _("This dispute has already been ruled on."))


def read_text(text: str, field: str) -> str:
    text = text.replace("\r\n", "\n").strip()
    if not 0 < len(text) <= MAX_TEXT_LENGTH:
        raise Invalid(field, _("Write 1 to {most} characters.").format(most=MAX_TEXT_LENGTH))
    return text


def _lapsing() -> InStage[Dispute]:
    return Dispute.objects.filter(status=Dispute.Status.OPEN, lapses_at__isnull=False)


def _credit_outages(dispute: Dispute) -> datetime:
    """Gives the time at which it now lapses."""
    assert dispute.lapses_at
    since, ends = heartbeat.with_outages_given_back(
        dispute.lapse_since or dispute.opened_at, dispute.lapses_at
    )
    if ends != dispute.lapses_at:
        Dispute.objects.filter(id=dispute.id).update(lapse_since=since, lapses_at=ends)
    return ends
