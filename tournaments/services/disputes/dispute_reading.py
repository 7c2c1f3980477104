"""Disputes and rulings as the pages, the API and mail show them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Case, Count, F, Prefetch, Q, QuerySet, When, Window, prefetch_related_objects
from django.db.models.functions import RowNumber

from games.engine import chain
from games.models import Seat
from games.services.rulings import terms_of
from games.store import history
from games.translation import Phrase, phrase
from tongist.accounts.models import User
from tournaments.formats import dependence
from tournaments.models import Comment, Dispute, Entry, Ruling, Side, Tournament
from tournaments.models.base import InStage
from tournaments.services.base import reading
from tournaments.services.base.layout import entries_at, layout_of

COMMENTS_OF_ONE_LISTED, COMMENTS_OF_A_PAGE = 100, 500


class Verdict(NamedTuple):
    ruling: Ruling
    terms: dict[str, Any]
    summary: str  # with usernames, for the API
    phrase: Phrase  # with names

    @property
    def words(self) -> str:
        return str(self.phrase)


def in_full(disputes: InStage[Dispute]) -> InStage[Dispute]:
    """With every comment, so not for a list."""
    return listed(disputes).prefetch_related(Prefetch("comments", _comments()))


def with_players(page: Sequence[Dispute]) -> None:
    """Fetches what `player_names` needs for those with no game."""
    sides = Prefetch("table__sides", Side.objects.select_related("player", "partner"))
    prefetch_related_objects([one for one in page if one.game_id is None], sides)


def with_latest_comments(page: Sequence[Dispute]) -> list[Dispute]:
    """As many from the page's start as one answer can carry, each with `comments_left_out`."""
    of_page = Comment.objects.filter(dispute__in=page).order_by()
    counts: dict[UUID, int] = dict(of_page.values_list("dispute").annotate(Count("id")))
    kept: list[Dispute] = []
    carried = 0
    for dispute in page:
        count = counts.get(dispute.id, 0)
        carried += min(count, COMMENTS_OF_ONE_LISTED)
        if carried > COMMENTS_OF_A_PAGE:
            break
        dispute.comments_left_out = max(0, count - COMMENTS_OF_ONE_LISTED)
        kept.append(dispute)
    from_the_end = Window(RowNumber(), partition_by="dispute", order_by=["-at", "-id"])
    latest = _comments().annotate(from_the_end=from_the_end).filter(from_the_end__lte=COMMENTS_OF_ONE_LISTED)
    prefetch_related_objects(kept, Prefetch("comments", latest))
    with_players(kept)
    return kept


def _comments() -> QuerySet[Comment]:
    return Comment.objects.select_related("author", "note")


def listed(disputes: InStage[Dispute]) -> InStage[Dispute]:
    """The open ones first, from the one that has waited longest. Then the rest, from the last one closed."""
    return (
        disputes.select_related("table__tournament__league", "game", "opened_by", "reason", "referee")
        .with_stage()
        .prefetch_related(
            "game__seats__player",
            Prefetch("rulings", Ruling.objects.select_related("author", "reason", "game")),
        )
        .order_by(
            Case(When(status=Dispute.Status.OPEN, then=0), default=1),
            F("closed_at").desc(),
            "opened_at",
            "id",
        )
    )


def at_tables_of(player: User) -> InStage[Dispute]:
    return Dispute.objects.filter(seating(player))


def seating(player: User) -> Q:
    """The disputes of a player's games, and of their results with no game."""
    of_games = Q(game__in=Seat.objects.filter(player=player).values("game"))
    return of_games | Q(game=None, table__in=sides_of(player).values("table"))


def sides_of(player: User) -> QuerySet[Side]:
    """A substitute plays a table with real cards at once, and is not written into its sides."""
    own = Entry.objects.filter(Q(player=player) | Q(partner=player)).values("id")
    return Side.objects.filter(Q(player=player) | Q(partner=player) | Q(entry__in=own))


def open_in(tournament: Tournament) -> InStage[Dispute]:
    return Dispute.objects.filter(table__tournament=tournament, status=Dispute.Status.OPEN)


def holding(tournament: Tournament) -> dict[UUID, list[Dispute]]:
    """The disputes that each held table waits for."""
    found: dict[UUID, list[Dispute]] = defaultdict(list)
    if held := layout_of(tournament.tables.filter(held=True)):
        competition = reading.competition_of(tournament)
        for dispute in open_in(tournament).select_related("opened_by"):
            disputed = layout_of(tournament.tables.filter(id=dispute.table_id))
            for place in dependence.dependents(competition, entries_at(disputed), entries_at(held)):
                found[held[place].table.id].append(dispute)
    return found


def outcome_of(dispute: Dispute) -> Verdict | None:
    return next(map(verdict_of, dispute.rulings.all()), None)


def verdict_of(ruling: Ruling) -> Verdict:
    """The terms are read from the ruling's event, which is their only record."""
    (link,) = history.links(ruling.game, after=ruling.seq - 1, limit=1)
    event = chain.read_event(link.text)[0]
    terms = {name: getattr(event, name) for name in terms_of(ruling.kind)}
    players = [seat.player for seat in Seat.objects.filter(game=ruling.game_id).select_related("player")]
    usernames, names = [player.username for player in players], [player.name for player in players]
    return Verdict(ruling, terms, in_words(ruling.kind, terms, usernames), _phrase(ruling.kind, terms, names))


def in_words(kind: str, terms: dict[str, Any], names: list[str]) -> str:
    """`names` are the game's players, in seat order."""
    return str(_phrase(kind, terms, names))


def _phrase(kind: str, terms: dict[str, Any], names: list[str]) -> Phrase:
    match kind:
        case "adjust_score":
            return phrase(
                "The score of {name} changes by {points}.",
                name=names[terms["seat"]],
                points=f"{terms['points']:+}",
            )
        case "void_round":
            return phrase("Round {round} is void, and is dealt again.", round=terms["round"])
        case "forfeit":
            return phrase("The seat of {name} is forfeited.", name=names[terms["seat"]])
        case "reinstate":
            return phrase("The seat of {name} is reinstated.", name=names[terms["seat"]])
        case "set_places":
            places = sorted(zip(terms["places"], names, strict=True))
            return phrase(
                "The places are: {places}.", places=", ".join(f"{place}. {name}" for place, name in places)
            )
        case "replay":
            return phrase("The game is set aside, and counts for nothing.")
    return phrase("The dispute is dismissed, and nothing changes.")
