"""New games."""

import secrets
import uuid
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _

from games.engine import decide
from games.engine.rules import MAX_PLAYERS, MIN_PLAYERS, BadOption, Rules, read_rules
from games.engine.shuffle import SECRET_BYTES
from games.models import Game, seat_mask
from games.services.house_bots import USUAL_LEVEL, house_bots
from games.store import writer
from tongist.accounts.models import User
from tongist.accounts.names import username_key
from tongist.accounts.services import find_accounts
from tongist.core.db.statements import among, as_uuid, fetch
from tongist.core.problems import Invalid, Problem


def rules_for(options: Mapping[str, Any], players: int) -> Rules:
    try:
        return read_rules(options, players)
    except BadOption as bad:
        raise Invalid(f"rules.{bad.option[:60]}", bad.reason) from None


def create_friendly(
    creator: User,
    names: Sequence[str],
    options: Mapping[str, Any],
    bots: int = 0,
    partner: str | None = None,
    level: str = USUAL_LEVEL,
) -> Game:
    """House bots take `bots` further seats, after those named. A `partner` sits opposite the creator."""
    if partner is not None:
        (chosen,) = find_accounts([partner], "partner")
        if chosen.username_key not in map(username_key, names):
            names = [*names, partner]
        options = {"teams": True, **options}
    seats = len(names) + bots
    if not MIN_PLAYERS <= seats <= MAX_PLAYERS:
        field = "bots" if bots and len(names) <= MAX_PLAYERS else "players"
        raise Invalid(
            field,
            _("A game has {fewest} to {most} players, not {seats}.").format(
                fewest=MIN_PLAYERS, most=MAX_PLAYERS, seats=seats
            ),
        )
    rules = rules_for(options, seats)
    players = find_accounts(names, "players")
    for player in players:
        if players.count(player) > 1:
            raise Invalid(
                "players",
                _("{username} is listed twice, and can only take one seat.").format(username=player.username),
            )
    if creator not in players and not creator.is_organiser:
        raise Problem(
            403, "forbidden", _("List yourself among the players. Only an organiser may seat others alone.")
        )
    players += house_bots(bots, level, besides=[player.id for player in players])
    if partner is not None:
        if not rules.teams:
            raise Invalid(
                "partner", _("Only a game in teams has partners. Leave `teams` out, or make it true.")
            )
        _seat_opposite(players, creator, chosen)
    return create_game([player.id for player in players], rules, maker=creator.id)


def _seat_opposite(players: list[User], creator: User, partner: User) -> None:
    if creator not in players or partner == creator:
        raise Invalid("partner", _("Take a seat yourself, and name somebody else as your partner."))
    here, opposite = players.index(partner), (players.index(creator) + len(players) // 2) % len(players)
    players[here], players[opposite] = players[opposite], partner


def create_game(
    players: Sequence[uuid.UUID],
    rules: Rules,
    *,
    host: uuid.UUID | None = None,
    start_deadline: datetime | None = None,
    maker: uuid.UUID | None = None,
) -> Game:
    return create_games([(players, rules)], host=host, start_deadline=start_deadline, maker=maker)[0]


def create_games(
    tables: Sequence[tuple[Sequence[uuid.UUID], Rules]],
    *,
    host: uuid.UUID | None = None,
    start_deadline: datetime | None = None,
    maker: uuid.UUID | None = None,
) -> list[Game]:
    # Written out, since the ORM is slow to list a big round's players.
    matches, ids = among(player for players, __ in tables for player in players)
    house = {
        as_uuid(id_)
        for (id_,) in fetch(f"SELECT id FROM accounts_user WHERE id {matches} AND is_house_bot", ids)
    }
    openings = []
    for players, rules in tables:
        secret = secrets.token_bytes(SECRET_BYTES)
        accounts = [str(player) for player in players]
        first = decide.create(
            str(uuid.uuid4()), accounts, rules, secret, friendly=host is None, start_deadline=start_deadline
        )
        house_seats = seat_mask(seat for seat, player in enumerate(players) if player in house)
        openings.append(writer.Opening(first, secret, house_seats))
    return writer.create(openings, host, maker)
