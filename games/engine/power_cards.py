"""The power cards. A new one is a line in `POWER_CARDS`: options, deck, forms and API all read it."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from games.translation import gettext as _
from games.translation import gettext_noop, pgettext


class Contest(Struct, frozen=True):
    """How a trick is to be won, once its power cards have had their say."""

    lowest_wins: bool = False
    tongist_wins: bool = True


class PowerCard(Struct, frozen=True):
    points: int
    description: str
    effect: Callable[[Contest], Contest] = lambda contest: contest


POWER_CARDS: dict[str, PowerCard] = {
    "POISON": PowerCard(-20, gettext_noop("costs whoever collects it 20 points")),
    "REVERSE": PowerCard(
        0, gettext_noop("the lowest card of the led suit wins"), lambda c: replace(c, lowest_wins=True)
    ),
    "WARD": PowerCard(
        0, gettext_noop("the Tongist Card loses its power"), lambda c: replace(c, tongist_wins=False)
    ),
}


def title_of(card: str) -> str:
    """A card that has no line here goes by its code in every language."""
    titles = {
        "POISON": pgettext("card", "Poison"),
        "REVERSE": pgettext("card", "Reverse"),
        "WARD": pgettext("card", "Ward"),
    }
    return titles.get(card, card.title())


def description_of(card: str) -> str:
    return _(POWER_CARDS[card].description)
