"""A game as each reader may see it."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

import msgspec
from django.db.models import F, Prefetch, QuerySet, Value
from django.utils.translation import gettext as _

from games import access
from games.engine import chain, events, views
from games.engine.state import State, Status
from games.engine.views import Json
from games.models import Game, Seat
from games.presentation.narration import describe
from games.store import history, rows
from tongist.accounts.models import User
from tongist.core.keys import signing
from tongist.core.problems import Problem


class Line(NamedTuple):
    seq: int
    at: datetime
    text: str


def accounts_of(state: State) -> list[User]:
    ids = [UUID(player.account) for player in state.players]
    found = User.objects.in_bulk(ids)
    return [found[id_] for id_ in ids]


def names_of(state: State) -> list[str]:
    """As pages show them. A view has usernames."""
    return [account.name for account in accounts_of(state)]


def names_and_bots(state: State, extras: rows.Extras = rows.NO_EXTRAS) -> list[tuple[str, bool]]:
    """As `view_from` takes them."""
    try:
        return [extras.players[player.account] for player in state.players]
    except KeyError:
        return rows.names_and_bots([UUID(player.account) for player in state.players])


def view_for(user: User | None, state: State) -> Json:
    return view_from(_seat(user, state), state, names_and_bots(state))


def view_from(own_seat: int | None, state: State, players: Sequence[tuple[str, bool]]) -> Json:
    """`players` gives each seat's username, and whether a program plays it."""
    view = views.view_of(state, own_seat, [name for name, __ in players])
    for seat, (__, is_bot) in zip(view["seats"], players, strict=True):
        seat["bot"] = is_bot
    return view


def explained_view_for(user: User | None, game: Game, state: State) -> Json:
    """With what only the game's host knows. A move's answer does without, since its game still counts."""
    view = view_for(user, state)
    if game.host and state.is_over and (why := access.why_set_aside([game.id]).get(game.id)):
        # An older server wrote no event when it set a finished game aside.
        view |= {"set_aside": why, "void": state.void or state.status is Status.FINISHED}
    return view


def events_for(user: User | None, game: Game, after: int, limit: int) -> list[Json]:
    return events_seen(seat_of(user, game), history.links(game, after, limit))


def seat_of(user: User | None, game: Game) -> int | None:
    return _seat(user, history.state_of(game))


def events_seen(seat: int | None, links: Sequence[history.Link]) -> list[Json]:
    seen = []
    for link in links:
        event, at = chain.read_event(link.text)
        data = views.event_data(event, seat)
        seen.append({"seq": link.seq, "type": event.type, "at": msgspec.to_builtins(at), "data": data})
    return seen


def story_of(game: Game) -> dict[int, list[Line]]:
    """The events in plain words, by round; round 0 is before the first deal. A round in play stays hidden."""
    state = history.state_of(game)
    names, round_, deal = names_of(state), 0, 0
    story: dict[int, list[Line]] = {}
    for link in history.links(game):
        event, at = chain.read_event(link.text)
        if isinstance(event, events.RoundDealt):
            round_, deal = event.round, event.deal
        words = describe(
            event.type, views.opened_event_data(event, state, deal), names, state.failed_challenges
        )
        story.setdefault(round_, []).append(Line(link.seq, at, words))
    return story


def record_of(game: Game) -> Json:
    if not history.state_of(game, keep=False).is_over:
        raise Problem(
            409, "record_sealed", _("The record holds the secret, so it opens when the game is over.")
        )
    links = history.checked_links(game)
    key, signature = signing.key_and_signature(chain.record_message(game.id, game.seq, game.head_hash))
    return {
        "format": chain.RECORD_FORMAT,
        "game": str(game.id),
        "secret": game.secret,
        "public_key": key,
        "signature": signature,
        "events": [{**msgspec.json.decode(link.text), "hash": link.hash} for link in links],
    }


def open_seats_of(user: User) -> QuerySet[Seat]:
    """First where a game waits for the user, and then the newest."""
    return _seats_of(user).filter(ended_at=None).order_by(F("awaited").desc(), "-game__created_at", "game_id")


def past_seats_of(user: User) -> QuerySet[Seat]:
    """The latest to end first, which is the index's order: a page costs the same however many follow it."""
    return _seats_of(user).filter(ended_at__isnull=False).order_by("-ended_at", "-game_id")


def _seats_of(user: User) -> QuerySet[Seat]:
    return (
        Seat.objects.filter(player=user)
        .annotate(awaited=F("game__awaited").bitrightshift(F("number")).bitand(Value(1)))
        .select_related("game")
        .prefetch_related(Prefetch("game__seats", Seat.objects.select_related("player")))
    )


def _seat(user: User | None, state: State) -> int | None:
    return None if user is None else state.seat_of(str(user.id))
