"""A game as it stood at any of its events, for those who may see that far."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from django.utils.translation import gettext as _

from games import access
from games.engine import chain, events, views
from games.engine.views import Json
from games.models import Game
from games.presentation import frames
from games.presentation.frames import Step, Viewpoint
from games.services.reading import accounts_of
from games.store import history
from games.store.writer import NoSuchGame
from tongist.accounts.models import User
from tongist.core.problems import Invalid, Problem


class RoundInPlay(Problem):
    def __init__(self) -> None:
        super().__init__(409, "round_in_play", _("That round is not over. It opens here once it is scored."))


@dataclass(frozen=True)
class Replay:
    """The open part of a game. It holds no step of the deal in play, so it cannot show one."""

    steps: Sequence[Step]
    last_seq: int
    names: Sequence[str]
    rulings: Mapping[int, str]
    usernames: Sequence[str]  # for the fields that programs read; `names` are for the words

    @classmethod
    def of(
        cls,
        steps: Sequence[Step],
        names: Sequence[str],
        rulings: Mapping[int, str],
        usernames: Sequence[str] = (),
    ) -> "Replay":
        latest = steps[-1].after
        opened = [step for step in steps if views.is_open(step.after.deals, latest)]
        if not opened:
            raise RoundInPlay
        return cls(opened, latest.seq, names, rulings, usernames or names)

    @property
    def is_over(self) -> bool:
        return self.steps[-1].after.is_over

    def viewpoint(self, seat: str) -> Viewpoint:
        """Reads a seat's number, a username, `spectator`, or `all`, which is also the default."""
        wanted = seat.strip().casefold()
        if wanted in ("", "all"):
            return "all"
        if wanted == "spectator":
            return "spectator"
        for labels in (map(str, range(len(self.names))), map(str.casefold, self.usernames)):
            if wanted in (known := list(labels)):
                return known.index(wanted)
        raise Invalid(
            "seat",
            _("Give a seat from 0 to {count}, a player, spectator or all.").format(count=len(self.names) - 1),
        )

    def frame(self, seq: int, viewpoint: Viewpoint) -> Json:
        _check_seq(seq, self.last_seq)
        if seq > len(self.steps):
            raise RoundInPlay
        frame = frames.frame_of(self.steps[seq - 1], viewpoint, self.names, self.rulings.get(seq))
        for seat, username in zip(frame["state"]["seats"], self.usernames, strict=True):
            seat["player"] = username
        return frame

    def frames(self, viewpoint: Viewpoint, after: int = 0, limit: int | None = None) -> list[Json]:
        return [self.frame(step.after.seq, viewpoint) for step in self.steps[after:][:limit]]

    def index(self, viewpoint: Viewpoint) -> Json:
        return {
            "players": self.usernames,
            "names": self.names,
            "over": self.is_over,
            "events": [frames.entry_of(step, viewpoint, self.names) for step in self.steps],
        }


def replay_for(user: User | None, game_id: UUID) -> Replay:
    game = access.watched_game(user, game_id)
    reviews = access.may_review(user, game)
    replay = _replay(game, access.ruling_words(game) if reviews else {})
    if not (reviews or replay.is_over):
        detail = _("Until this game is over, its replay is open only to its players and the league's staff.")
        raise Problem(403, "forbidden", detail) if user else Problem(401, "not_authenticated", detail)
    return replay


def replay_for_operator(game_id: UUID) -> Replay:
    """For the server's shell, which sees what the staff do, and knows people by their usernames."""
    game = Game.objects.filter(id=game_id).first()
    if game is None:
        raise NoSuchGame
    replay = _replay(game, access.ruling_words(game))
    return replace(replay, names=replay.usernames)


def _replay(game: Game, rulings: Mapping[int, str]) -> Replay:
    steps = list(frames.steps_of(chain.read_event(link.text) for link in history.checked_links(game)))
    accounts = accounts_of(steps[0].after)
    return Replay.of(steps, [one.name for one in accounts], rulings, [one.username for one in accounts])


def _check_seq(seq: int, last: int) -> None:
    if not 1 <= seq <= last:
        raise Invalid("seq", _("This game's events are 1 to {last}.").format(last=last))


def locate(game: Game, round_: int | None, seq: int | None) -> tuple[int, int]:
    """The round that an event is in, or the event that deals a round. With neither, the latest event."""
    if seq is not None:
        _check_seq(seq, game.seq)
    deals = [
        (event.round, link.seq)
        for link in history.links(game)
        if isinstance(event := chain.read_event(link.text)[0], events.RoundDealt)
    ]
    if seq is None and round_ is not None:
        if round_ not in dict(deals):
            raise Invalid("round", _("Rounds dealt in this game so far: {round}.").format(round=game.round))
        return round_, dict(deals)[round_]
    seq = seq or game.seq
    found = max((number for number, dealt_at in deals if dealt_at <= seq), default=0)
    if round_ not in (None, found):
        raise Invalid(
            "round",
            _("Event {seq} is in round {found}. Give a round or an event.").format(seq=seq, found=found),
        )
    return found, seq
