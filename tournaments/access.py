"""Who may see a league, and who may do what in it. Being a superuser gives no role in any league."""

from collections.abc import Collection, Iterable, Mapping
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import Count, Q, QuerySet

from games.translation import gettext_noop, phrase
from tongist.accounts.models import User
from tongist.core.db.statements import among, as_uuid, fetch
from tongist.core.problems import Problem
from tournaments.log import chain, lines
from tournaments.models import (
    Dispute,
    DivisionMember,
    Entry,
    League,
    Role,
    Ruling,
    Staff,
    TableGame,
    Tournament,
)

_NEEDS = {
    Role.OWNER: gettext_noop("Only an owner of this league may do that."),
    Role.ORGANISER: gettext_noop("Only an organiser of this league may do that."),
    Role.REFEREE: gettext_noop("Only a referee or an organiser of this league may do that."),
    Role.AUDITOR: gettext_noop("Only the staff of this league may do that."),
}


def leagues_staffed_by(user: User, role: Role = Role.AUDITOR) -> QuerySet[League]:
    return League.objects.filter(id__in=_roles(user, role).values("league_id"))


def tournaments_staffed_by(user: User, role: Role = Role.AUDITOR) -> QuerySet[Tournament]:
    return Tournament.objects.filter(league__in=_roles(user, role).values("league_id"))


def visible_leagues(user: User | None) -> QuerySet[League]:
    visible = Q(is_public=True)
    if user is not None:
        entries = Entry.objects.filter(Q(player=user) | Q(partner=user))
        visible |= Q(id__in=_roles(user, Role.AUDITOR).values("league_id"))
        visible |= Q(id__in=entries.values("tournament__league_id"))
        visible |= Q(id__in=DivisionMember.objects.filter(player=user).values("division__season__league_id"))
    return League.objects.filter(visible)


def visible_tournaments(user: User | None) -> QuerySet[Tournament]:
    return Tournament.objects.filter(league__in=visible_leagues(user))


def players_of(league: League) -> QuerySet[User]:
    """The accounts that a league already knows, which are all that its staff may be offered by name."""
    entries = Entry.objects.filter(tournament__league=league)
    members = DivisionMember.objects.filter(division__season__league=league)
    return User.objects.filter(
        Q(id__in=entries.values("player"))
        | Q(id__in=entries.values("partner"))
        | Q(id__in=members.values("player"))
    )


def has_role(user: User | None, league_id: UUID, role: Role) -> bool:
    return user is not None and _roles(user, role).filter(league_id=league_id).exists()


def require(user: User, league_id: UUID, role: Role) -> None:
    if not has_role(user, league_id, role):
        raise Problem(403, "forbidden", phrase(_NEEDS[role]))


def is_party(user: User, tournament: Tournament, entries: Iterable[UUID | str]) -> bool:
    """Whether a matter of these entries is the user's own case."""
    return str(user.id) in _parties(tournament, entries)


def may_decide(user: User, tournament: Tournament, entries: Iterable[UUID | str], role: Role) -> bool:
    """Nobody decides their own case while someone with `role`, whose case it is not, could."""
    parties = _parties(tournament, entries)
    if str(user.id) not in parties:
        return True
    others = Staff.objects.filter(
        league=tournament.league_id, role__in=role.and_above, account__is_active=True
    )
    return not others.exclude(account__in=map(UUID, parties)).exists()


def require_impartial(user: User, tournament: Tournament, entries: Iterable[UUID | str], role: Role) -> None:
    if not may_decide(user, tournament, entries, role):
        if role == Role.REFEREE:
            words = phrase("This is your own case, so another official of the league must decide it.")
        else:
            words = phrase("This is your own case, so another organiser of the league must decide it.")
        raise Problem(403, "own_game", words)


def _parties(tournament: Tournament, entries: Iterable[UUID | str]) -> set[str]:
    """The accounts that are in these entries, or were until a substitution."""
    ids = set(map(str, entries))
    members = Entry.objects.filter(id__in=ids).values_list("player", "partner")
    parties = {str(account) for pair in members for account in pair if account}
    changes = tournament.log.filter(type__in=[lines.PlayerSubstituted.type, lines.TournamentAdopted.type])
    for row in changes.exclude(text__contains='"former":{}').values_list("text", "hash"):
        match chain.read_line(*row).line:
            case lines.PlayerSubstituted(entry=entry, leaving=leaving) if entry in ids:
                parties.add(leaving)
            case lines.TournamentAdopted(former=former):
                parties.update(account for entry in ids for account in former.get(entry, ()))
    return parties


def _roles(user: User, role: Role) -> QuerySet[Staff]:
    return Staff.objects.filter(account=user, role__in=role.and_above)


class TournamentHosts:
    @staticmethod
    def may_watch(user: User | None, host: UUID) -> bool:
        return visible_tournaments(user).filter(id=host).exists()

    def staffed_by(self, user: User) -> Iterable[UUID]:
        return tournaments_staffed_by(user).values_list("id", flat=True)

    def zones(self, hosts: Collection[UUID]) -> Mapping[UUID, ZoneInfo]:
        rows = Tournament.objects.filter(id__in=hosts).values_list("id", "league__time_zone")
        return {id_: ZoneInfo(zone) for id_, zone in rows}

    def may_review(self, user: User, host: UUID, game: UUID) -> bool:
        named = Dispute.objects.filter(game=game, referee=user)
        return tournaments_staffed_by(user).filter(id=host).exists() or named.exists()

    def ruling_words(self, host: UUID, game: UUID) -> Mapping[int, str]:
        return dict(Ruling.objects.filter(game=game).values_list("seq", "reason__text"))

    def rulings_for(self, accounts: Collection[UUID]) -> Iterable[tuple[UUID, UUID, int]]:
        """Written out, since it is asked as each account's stream opens."""
        matches, ids = among(accounts)
        found = fetch(
            "SELECT player_id, seat.game_id, seq FROM tournaments_ruling ruling "
            f"JOIN games_seat seat ON seat.game_id = ruling.game_id WHERE player_id {matches}",
            ids,
        )
        return [(as_uuid(account), as_uuid(game), seq) for account, game, seq in found]

    def why_set_aside(self, games: Iterable[UUID]) -> Mapping[UUID, str]:
        return {link.game_id: link.why_void for link in TableGame.objects.filter(game__in=games, void=True)}

    def rulings_made(self) -> int:
        """Written out, since it is asked before every turn is told."""
        return int(fetch("SELECT count(*) FROM tournaments_ruling")[0][0])

    def audiences(self, hosts: Collection[UUID]) -> Mapping[UUID, object]:
        rows = Tournament.objects.filter(id__in=hosts).order_by().values_list("id", "league__is_public")
        return {id_: stamp for id_, *stamp in rows.annotate(staff=Count("league__staff"))}
