"""Each rule option in words, for forms and the API's documentation."""

from typing import NamedTuple

from games.translation import gettext_noop


class OptionText(NamedTuple):
    label: str
    help: str


OPTION_TEXTS = {
    "target_score": OptionText(
        gettext_noop("Target score"),
        gettext_noop("The game ends after the round in which someone reaches this."),
    ),
    "max_rounds": OptionText(
        gettext_noop("Most rounds"),
        gettext_noop("The game also ends after this many, unless the lead is shared."),
    ),
    "decks": OptionText(
        gettext_noop("Decks"), gettext_noop("If not given: one, or two for five or six players.")
    ),
    "jokers": OptionText(gettext_noop("Jokers"), gettext_noop("In all. Each deck allows two.")),
    "power_cards": OptionText(
        gettext_noop("Power cards"), gettext_noop("One copy of each is added to the deck.")
    ),
    "tokens": OptionText(gettext_noop("Tokens"), gettext_noop("What each player gets for a round.")),
    "teams": OptionText(
        gettext_noop("Teams of two"), gettext_noop("Partners sit opposite. Needs four or six seats.")
    ),
    "turn_seconds": OptionText(
        gettext_noop("Seconds for a turn"),
        gettext_noop("When they run out, the server plays the cheapest card. A day is 86400."),
    ),
    "max_timeouts": OptionText(
        gettext_noop("Timeouts allowed"), gettext_noop("This many in a row forfeit the seat.")
    ),
    "swap_discard": OptionText(
        gettext_noop("Swapped cards go to the"),
        gettext_noop("The end of the draw pile that takes a swapped-out card."),
    ),
    "tongist_bonus": OptionText(
        gettext_noop("Tongist bonus"),
        gettext_noop("Points for collecting the Tongist Card, on top of its 25."),
    ),
}
