"""Settings as the journal and the log's refusals name them: in English, by their codes with spaces."""

from games.translation import Phrase, gettext_noop, joined

NAMES = {
    gettext_noop("name"),
    gettext_noop("division"),
    gettext_noop("over the board"),
    gettext_noop("self report"),
    gettext_noop("confirm seconds"),
    gettext_noop("unconfirmed stands"),
    gettext_noop("draft rounds"),
    gettext_noop("capacity"),
    gettext_noop("seeding"),
    gettext_noop("self entry"),
    gettext_noop("check in"),
    gettext_noop("check in until"),
    gettext_noop("keep clubs apart"),
    gettext_noop("apart rounds"),
    gettext_noop("away limit"),
    gettext_noop("away points"),
    gettext_noop("no show limit"),
    gettext_noop("first round at"),
    gettext_noop("days between rounds"),
    gettext_noop("scheduling"),
    gettext_noop("deadline rule"),
    gettext_noop("independent tables"),
    gettext_noop("start seconds"),
    gettext_noop("round seconds"),
    gettext_noop("dispute window seconds"),
    gettext_noop("dispute lapse seconds"),
    gettext_noop("place points"),
    gettext_noop("tie breaks"),
    gettext_noop("drop under half"),
    gettext_noop("rules"),
    gettext_noop("stages"),
    gettext_noop("format"),
    gettext_noop("table size"),
    gettext_noop("games per table"),
    gettext_noop("rounds"),
    gettext_noop("groups"),
    gettext_noop("advance"),
    gettext_noop("advance per table"),
    gettext_noop("third place"),
    gettext_noop("best results"),
    gettext_noop("promoted"),
}


def setting_phrase(code: str) -> Phrase:
    """One that is not listed reads in English."""
    name = code.replace("_", " ")
    return Phrase(name) if name in NAMES else joined([name])
