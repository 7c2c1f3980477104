"""Fair play's signals in words."""

from collections.abc import Callable

from games.analysis.fair_play import LEAST_DEALS, LEAST_DEALS_TOGETHER, Move, Player, Signal
from games.translation import gettext as _
from games.translation import gettext_noop, nphrase, number

CAUTION = gettext_noop(
    "A flag is a reason to look at the moves, and proves nothing. Its rates come from simulated players, "
    "and a person who reads the table well can raise one."
)


def verdict(player: Player) -> str:
    if not player.signals:
        return _("Too few deals to tell: {deals} of the {least} that are needed.").format(
            deals=player.deals, least=LEAST_DEALS
        )
    words = _("Worth a look.") if player.flagged else _("Nothing stands out.")
    if any(signal.kind == "gifts" for signal in player.signals):
        return words
    too_few = _("Too few deals to weigh gifts, which need {least} with one opponent and as many with others.")
    return f"{words} {too_few.format(least=LEAST_DEALS_TOGETHER)}"


def signal_words(signal: Signal, name_of: Callable[[str], str]) -> str:
    name = name_of(signal.opponent) if signal.opponent else ""
    if signal.kind == "gifts" and signal.flagged:
        words = _("Their mistakes gave {name} {points} points a deal more than others.").format(
            name=name, points=round(signal.points or 0)
        )
    elif signal.kind == "gifts":
        words = _("No opponent clearly gains from their mistakes. The nearest is {name}.").format(name=name)
    elif signal.flagged:
        words = _("Their play fits {hands} better than it fits what they could know.").format(
            hands=_hands(signal, name)
        )
    else:
        words = _("Their play is in keeping with what they could know.")
    strength = number(round(signal.strength, 1) or 0, 1)  # Never "-0.0".
    weight = _("Strength {strength}, over {deals} deals.").format(
        strength=strength, deals=number(signal.deals)
    )
    return f"{words} {weight}"


def move_words(signal: Signal, move: Move, name_of: Callable[[str], str]) -> str:
    name = name_of(signal.opponent) if signal.opponent else ""
    if signal.kind == "gifts":
        words = _(
            "Round {round}: played {card} rather than {other}, which looked best. "
            "That gave {name} about {points}."
        )
    else:
        words = _(
            "Round {round}: played {card} rather than {other}. Given {hands}, that was about {points} better."
        )
    points = nphrase("{count} point", "{count} points", round(move.points))
    return words.format(
        round=move.round,
        card=move.card,
        other=move.instead_of,
        name=name,
        hands=_hands(signal, name),
        points=points,
    )


def _hands(signal: Signal, name: str) -> str:
    if signal.seats_to_the_left == 1:
        return _("the next player's hand")
    if signal.seats_to_the_left:
        return _("the hand {seats} seats to their left").format(seats=signal.seats_to_the_left)
    return _("{name}'s hand").format(name=name) if name else _("the hidden hands")
