"""What happens in a game. Names and fields are stored and signed, so their meaning never changes."""

from datetime import datetime
from typing import ClassVar, Literal

from msgspec import Struct, field
from msgspec.structs import asdict

from games.engine.cards import Card
from games.engine.rules import Rules
from games.engine.versions import written_options

PlayedBy = Literal["player", "clock", "forfeit"]
ForfeitReason = Literal["resigned", "timeouts", "absent", "removed"]
AbortReason = Literal["resigned", "nobody_came", "called_off", "restored"]


class Event(Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    type: ClassVar[str]


class GameCreated(Event, frozen=True):
    type = "game_created"
    game: str
    players: tuple[str, ...]  # account ids, never names, so that an account can be erased
    rules: Rules
    rules_version: int
    commitment: str
    friendly: bool
    start_deadline: datetime | None

    def written(self) -> dict[str, object]:
        """What to encode in its place, since `Rules` may have more options than this game's version."""
        return asdict(self) | {"rules": written_options(self.rules)}


class SeatReady(Event, frozen=True):
    type = "seat_ready"
    seat: int
    entropy: str


class RoundDealt(Event, frozen=True):
    type = "round_dealt"
    round: int
    deal: int
    dealer: int
    hands: tuple[tuple[Card, ...], ...]
    draw_pile: tuple[Card, ...]


class CardPlayed(Event, frozen=True):
    type = "card_played"
    seat: int
    card: Card
    claim: Card | None
    as_: Card | None = field(name="as")
    by: PlayedBy


class TrickWon(Event, frozen=True):
    type = "trick_won"
    seat: int
    cards: tuple[Card, ...]
    points: int
    doubled: bool


class CardSwapped(Event, frozen=True):
    type = "card_swapped"
    seat: int
    discarded: Card
    drawn: Card
    cost: int


class ClaimChallenged(Event, frozen=True):
    type = "claim_challenged"
    seat: int
    target: int
    card: Card
    caught: bool
    cost: int
    tokens_lost: int


class DoubledDown(Event, frozen=True):
    type = "doubled_down"
    seat: int
    cost: int


class TurnTimedOut(Event, frozen=True):
    type = "turn_timed_out"
    seat: int


class SeatsForfeited(Event, frozen=True):
    type = "seats_forfeited"
    seats: tuple[int, ...]
    reason: ForfeitReason
    by: str | None = None  # the account that removed them


class TimeGivenBack(Event, frozen=True):
    type = "time_given_back"
    outage_start: datetime
    outage_end: datetime
    deadline: datetime


class GamePaused(Event, frozen=True):
    type = "game_paused"
    by: str


class GameResumed(Event, frozen=True):
    type = "game_resumed"
    by: str
    deadline: datetime | None


class TimeAdded(Event, frozen=True):
    type = "time_added"
    by: str
    seconds: int


class ScoreLine(Struct, frozen=True, forbid_unknown_fields=True):
    cards: int
    doubled: int
    challenges: int
    most_tricks: int
    tongist: int
    perfect: int
    tokens: int
    total: int


class RoundScored(Event, frozen=True):
    type = "round_scored"
    round: int
    lines: tuple[ScoreLine, ...]


class GameFinished(Event, frozen=True):
    type = "game_finished"
    places: tuple[int, ...]


class GameAborted(Event, frozen=True):
    type = "game_aborted"
    reason: AbortReason
    by: str | None = None  # the account that called it off


class PlacesRevised(Event, frozen=True):
    """The places of a finished game, worked out again after a ruling."""

    type = "places_revised"
    places: tuple[int, ...]


class Ruling(Event, frozen=True):
    by: str
    reason: str  # a salted digest: the words are kept apart, so that they can be erased


class DisputeDismissed(Ruling, frozen=True):
    type = "dispute_dismissed"


class ScoreAdjusted(Ruling, frozen=True):
    type = "score_adjusted"
    seat: int
    points: int


class RoundVoided(Ruling, frozen=True):
    type = "round_voided"
    round: int


class SeatRuledOut(Ruling, frozen=True):
    type = "seat_ruled_out"
    seat: int


class SeatReinstated(Ruling, frozen=True):
    type = "seat_reinstated"
    seat: int


class PlacesSet(Ruling, frozen=True):
    type = "places_set"
    places: tuple[int, ...]


class GameVoided(Ruling, frozen=True):
    """The game counts for nothing. Its table plays a new one, with a new secret."""

    type = "game_voided"


EVENT_TYPES: dict[str, type[Event]] = {
    kind.type: kind for kind in (*Event.__subclasses__(), *Ruling.__subclasses__()) if kind is not Ruling
}
