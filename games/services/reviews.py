"""Reviews of games that are over. Workers make them a deal at a time, behind all other work."""

import logging
import time
from collections.abc import Collection, Iterator
from datetime import timedelta
from uuid import UUID

import msgspec
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from games import access
from games.analysis import findings
from games.analysis.decisions import Deal, deals_in
from games.analysis.fair_play import GameEvidence
from games.engine import chain
from games.engine.state import State
from games.models import DealReview, Game, Review, Seat
from games.store import history, shares
from tongist.accounts.models import User
from tongist.core import priority
from tongist.core.background import enqueue
from tongist.core.db.faults import is_outage
from tongist.core.db.transactions import write_transaction
from tongist.core.problems import Problem

logger = logging.getLogger(__name__)

# What nobody has asked for gets this much of each sweep's interval, once its game has been over for a while.
SPARE_SECONDS = 2.5
SETTLING = timedelta(seconds=30)
# And nothing, while this many clocks run out that soon.
RUSH, SOON = 50, timedelta(minutes=2)


def review_for(user: User | None, game_id: UUID) -> findings.Review | None:
    """None while a worker makes it. Asking writes nothing."""
    game = access.watched_game(user, game_id)
    if game.ended_at is None:
        raise Problem(409, "game_not_over", _("A game is reviewed once it is over."))
    if Review.objects.filter(game=game).exists():
        return _stored(game)
    history.state_of(game, keep=False)  # A damaged game would be waited for in vain.
    _send_for(game)
    return None


def work_on(game_id: UUID | str) -> None:
    """One deal, so that a long game takes turns with the others."""
    game = Game.objects.filter(id=game_id, ended_at__isnull=False, review=None).first()
    if game and not _step(game):
        _send_for(game)


def catch_up() -> None:
    """The latest games first, since those are the ones that people look at."""
    now, until = timezone.now(), time.monotonic() + SPARE_SECONDS
    waiting = Game.objects.filter(reviewed=False, ended_at__lte=now - SETTLING).order_by("-ended_at")
    while time.monotonic() < until and (game := waiting.first()) and not _is_rush():
        try:
            _step(game)
        except Exception as error:
            if is_outage(error):
                raise
            logger.exception("Game %s could not be reviewed, and is left until somebody asks.", game.id)
            with write_transaction():
                Game.objects.filter(id=game.id).update(reviewed=True)


def totals_in(games: Collection[UUID]) -> dict[UUID, list[findings.SeatTotals]]:
    """By seat, for those of the games that have been reviewed."""
    rows = Review.objects.filter(game__in=games).values_list("game", "seats")
    return {game: msgspec.convert(seats, list[findings.SeatTotals]) for game, seats in rows}


def evidence_of(games: QuerySet[Game], most_deals: int) -> Iterator[GameEvidence]:
    """The latest deals that have been reviewed."""
    latest = DealReview.objects.filter(game__in=games).order_by("-game__ended_at", "game", "deal")
    rows = list(latest.values_list("game", "evidence")[:most_deals])
    accounts: dict[UUID, list[str]] = {game: [] for game, __ in rows}
    for game, player in Seat.objects.filter(game__in=list(accounts)).values_list("game", "player"):
        accounts[game].append(str(player))
    for game, text in rows:
        yield GameEvidence(str(game), accounts[game], msgspec.json.decode(text, type=list[findings.SeatDeal]))


def deals_of(game: Game) -> tuple[State, list[Deal]]:
    return deals_in(chain.read_event(link.text) for link in history.checked_links(game))


def _is_rush() -> bool:
    return Game.objects.filter(due_at__lte=timezone.now() + SOON)[:RUSH].count() == RUSH


def _send_for(game: Game) -> None:
    enqueue("games.review", str(game.id), share=shares.share_of(game)._replace(unattended=False))


def _step(game: Game) -> bool:
    """Whether the review is now whole. Two workers at one deal find the same, and one row is kept."""
    # Here, so that NumPy is loaded only where a review is made.
    from games.analysis.evidence import evidence_in
    from games.analysis.reviewing import review_of

    state, deals = deals_of(game)
    done = set(game.deal_reviews.values_list("deal", flat=True))
    left = [deal for deal in deals if deal.dealt.deal not in done]
    rows = [
        DealReview(
            game=game,
            deal=deal.dealt.deal,
            review=msgspec.json.encode(review_of(deal, state, priority.give_way)).decode(),
            evidence=msgspec.json.encode(evidence_in(deal, state, priority.give_way)).decode(),
        )
        for deal in left[:1]
    ]
    with write_transaction():
        DealReview.objects.bulk_create(rows, ignore_conflicts=True)
        if len(left) <= 1:
            seats = msgspec.to_builtins(_stored(game).totals(len(state.players)))
            Review.objects.bulk_create([Review(game=game, seats=seats)], ignore_conflicts=True)
            Game.objects.filter(id=game.id).update(reviewed=True)
    return len(left) <= 1


def _stored(game: Game) -> findings.Review:
    texts = game.deal_reviews.order_by("deal").values_list("review", flat=True)
    parts = [msgspec.json.decode(text, type=findings.Review) for text in texts]
    return findings.Review(
        [move for part in parts for move in part.moves], [deal for part in parts for deal in part.deals]
    )
