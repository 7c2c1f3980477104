"""Which column holds which field, judged by its heading and by its values."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from games.translation import gettext as _
from games.translation import phrase
from tournaments.roster import cells
from tournaments.roster.headers import BUYER, LISTED, NAMING, NICKNAME, Heading, heading_of
from tournaments.roster.names import name_key
from tournaments.roster.values import FIELDS, IGNORED, MAX_SHOWN_LENGTH, PARTNER, Column, Line, Unreadable

Places = dict[str, int]

PARTS = ("first_name", "last_name")
NAMES = ("name", *PARTS)
ANONYMOUS = "anonymous"  # What Microsoft Forms has for the address of someone who did not log in.
ANSWERS = {"yes", "no", "y", "n", "true", "false", "x", ANONYMOUS}
FIGURES = re.compile(r"[#+(]?\d[\d\W]*")
# An address under such a heading is not the player's own, and would enter somebody else's account.
SOMEONE_ELSE = re.compile(
    r"parent|guardian|emergency|\bkin\b|refer|\bby\b|organi[sz]er|host|captain|coach|manager|sponsor|club"
    r"|team|friend|spouse|partner|opponent|buyer|purchaser|billing|invoice|pay",
    re.IGNORECASE,
)
NEEDS_HEADER = phrase(
    "Say what each column holds, or put a header above the players, with name and any of email, "
    "username, seed and team."
)


class Source(NamedTuple):
    """A column of the file, with those of its cells that are not empty."""

    place: int
    title: str
    heading: Heading | None
    values: list[str]
    height: int  # with the empty cells

    @property
    def letter(self) -> str:
        return cells.column_letter(self.place)

    @property
    def label(self) -> str:
        return f"{self.letter} ({self.title})" if self.title else self.letter

    @property
    def field(self) -> str:
        return self.heading.field if self.heading else ""

    @property
    def rank(self) -> int:
        return self.heading.rank if self.heading else LISTED

    @property
    def number(self) -> int:
        return self.heading.number if self.heading else 0

    @property
    def of_partner(self) -> bool:
        return bool(self.heading and self.heading.of_partner)

    @property
    def is_makeshift_name(self) -> bool:
        return self.rank >= NICKNAME or (self.field == "player" and self.rank != LISTED)

    @property
    def said(self) -> list[str]:
        return [value for value in self.values if value.lower() not in cells.NOTHING]

    @property
    def is_answers(self) -> bool:
        return bool(self.said) and all(value.lower() in ANSWERS for value in self.said)

    @property
    def is_addresses(self) -> bool:
        return bool(self.said) and all(map(cells.is_address, self.said))

    @property
    def is_figures(self) -> bool:
        return all(FIGURES.fullmatch(value) for value in self.said)

    @property
    def has_names(self) -> bool:
        worded = (value for value in self.said if any(map(str.isalpha, value)))
        return any(not cells.is_address(value) for value in worded) and not self.is_answers

    def shown(self, read_as: str) -> Column:
        return Column(self.letter, self.title, next(iter(self.values), "")[:MAX_SHOWN_LENGTH], read_as)


def sources_of(header: Line | None, body: Sequence[Line]) -> list[Source]:
    titles = header or Line(0, [])
    width = len(header.cells) if header else max(len(line.cells) for line in body)
    values: list[list[str]] = [[] for __ in range(width)]
    for line in body:
        for column, cell in zip(values, line.cells, strict=False):
            if cell:
                column.append(cell)
    return [
        Source(place, titles.at(place)[:MAX_SHOWN_LENGTH], heading_of(titles.at(place)), column, len(body))
        for place, column in enumerate(values)
        if column or titles.at(place)
    ]


def column_choice(typed: str) -> tuple[str, str]:
    """The letter and the field in "B=email"."""
    letter, __, field = (part.strip() for part in typed.partition("="))
    if not re.fullmatch("[A-Za-z]{1,2}", letter) or field.lower() not in FIELDS:
        raise ValueError(
            _("Give a column's letter and a field, as in B=email. The fields: {fields}.").format(
                fields=", ".join(FIELDS)
            )
        )
    return letter.upper(), field.lower()


def chosen_places(sources: list[Source], chosen: Mapping[str, str]) -> Places:
    by_letter = {source.letter: source for source in sources}
    taken: dict[str, Source] = {}
    for letter, field in chosen.items():
        if field == IGNORED:
            continue
        if letter not in by_letter:
            raise Unreadable(_("This roster has nothing in column {letter}.").format(letter=letter))
        if field in taken:
            raise _both(taken[field], by_letter[letter], field)
        taken[field] = by_letter[letter]
    return {field: source.place for field, source in taken.items()}


def has_a_row_each(sources: list[Source], places: Places) -> bool:
    """Whether most rows share their team with another. A Partner column then only repeats that row."""
    team = next((it for it in sources if it.place == places.get("team")), None)
    if team is None:
        return False
    return 2 * sum(rows for rows in Counter(map(name_key, team.values)).values() if rows > 1) > team.height


def by_heading(sources: list[Source], chosen: Places, teams: bool) -> Places:
    """The places of the fields that the organiser has not chosen."""
    free = [it for it in sources if it.place not in chosen.values()]
    own = [it for it in free if not it.of_partner and it.number < 2]
    second = [it for it in free if it.of_partner or it.number == 2]
    is_named = not chosen.keys().isdisjoint(NAMES)
    if not is_named and not any(it.field in NAMING and it.has_names for it in own):
        # Microsoft Forms leaves its own Name empty, and heads the question of that name Name2.
        own, second = [it for it in free if not it.of_partner], [it for it in free if it.of_partner]
    places = _one_each(own, chosen, "seed", "team")
    is_numbered = any(it.number == 1 and it.field in NAMING for it in own)
    partner = _names([it for it in second if not it.is_answers], {}) | _one_each(second, {}, "username")
    if not partner:
        own += [it for it in second if it.number and it.field == "email"]
    elif teams and (is_numbered or not has_a_row_each(sources, places | chosen)):
        partner |= _email([it for it in second if it.field == "email"], {})
        places |= {PARTNER + field: place for field, place in partner.items()}
        own = _numbered_first(own)
    if any(it.field == "username" and it.said and not it.is_addresses for it in own):
        # A username will do for a name, so a nickname or a bare "Captain" is not needed.
        own = [it for it in own if it.number or not it.is_makeshift_name]
    names = _names(own, chosen)
    first = next((it for it in own if it.place in names.values()), None)
    if (
        not teams
        and first
        and first.number == 1
        and any(it.place in partner.values() and it.said for it in second)
    ):
        raise Unreadable(_("This roster has two players on a row, and this is not a team event."))
    unnamed = [it for it in own if it.place not in names.values()]
    places |= names | _email(unnamed, chosen, with_buyer=bool(first and first.rank == BUYER))
    logins = [it for it in own if not it.is_addresses]
    places |= _one_each(logins, chosen, "username")
    for it in own:
        if it.field == "status" and any(value.lower() in cells.NOT_COMING for value in it.values):
            places.setdefault("status", it.place)
    # "Club member" may be answered with yes or no, and "Club" with its address.
    clubs = [it for it in own if it.field == "club" and it.has_names and it.rank < BUYER]
    if clubs:
        places["club"] = min(clubs, key=lambda it: it.rank).place
    if not names and not is_named:
        _name_elsewhere(places, own, teams)
    return _without(places, chosen)


def by_values(sources: list[Source], chosen: Places, teams: bool) -> Places:
    """With no header, only one column of names is beyond doubt, or two in a team event."""
    free = [it for it in sources if it.place not in chosen.values()]
    addresses = [it for it in free if it.is_addresses]
    words = [it for it in free if not (it.is_addresses or it.is_answers or it.is_figures)]
    if len(free) == 1 and not chosen:
        words = free
    places: Places = {}
    if len(addresses) == 1 and addresses != words:
        places["email"] = addresses[0].place
    if chosen.keys().isdisjoint(NAMING):
        # Two columns of single words are as likely to be first and last names.
        is_pairs = teams and len(words) == 2 and all(" " in value for it in words for value in it.values)
        if len(words) == 1 or is_pairs:
            places |= dict(zip(("name", "partner_name"), (it.place for it in words), strict=False))
    return _without(places, chosen)


def _numbered_first(sources: list[Source]) -> list[Source]:
    """Beside "Player 1", a plain "Name" is the team's, or that of whoever filled the form in."""
    for kind in ({"player", *NAMES}, {"email"}):
        if any(it.number and it.field in kind for it in sources):
            sources = [it for it in sources if it.number or it.field not in kind]
    return sources


def _without(places: Places, chosen: Places) -> Places:
    taken = set(chosen)
    for whose in ("", PARTNER):
        if whose + "name" in chosen or all(whose + part in chosen for part in PARTS):
            taken |= {whose + field for field in NAMES}
    return {field: place for field, place in places.items() if field not in taken}


def _both(first: Source, second: Source, field: str) -> Unreadable:
    meaning = _(FIELDS.get(field, field)).lower()
    return Unreadable(
        _("Columns {first} and {second} both mean {meaning}. Leave one out.").format(
            first=first.label, second=second.label, meaning=meaning
        )
    )


def _one_each(sources: list[Source], chosen: Places, *fields: str) -> Places:
    """A column with values beats an empty one, and a heading from the list beats a worded one."""
    places = {}
    for field in fields:
        found = [it for it in sources if it.field == field and field not in chosen]
        found = sorted([it for it in found if it.said] or found, key=lambda it: it.rank)
        for rival in found[1:]:
            if rival.rank == LISTED and not (rival.said and rival.values == found[0].values):
                raise _both(found[0], rival, field)
        if found and (found[0].said or found[0].rank == LISTED):
            places[field] = found[0].place
    return places


def _names(sources: list[Source], chosen: Places) -> Places:
    """The best-headed columns that do hold names or, if none does, the best-headed."""
    if "name" in chosen:
        return {}
    naming = [it for it in sources if it.field in NAMING - {"username"}]
    headed = _best_headed(naming, chosen)
    if any(it.has_names for it in naming if it.place in headed.values()):
        return headed
    return _best_headed([it for it in naming if it.has_names], chosen) or headed


def _best_headed(naming: list[Source], chosen: Places) -> Places:
    best = min((it.rank for it in naming), default=LISTED)
    places = _one_each([it for it in naming if it.rank == best], chosen, "player", *NAMES)
    # "Player" is the name only where no other column is: beside one, it may as well be a number.
    player = places.pop("player", None)
    parts = [part for part in PARTS if part in places]
    if "name" in places and len(parts) == 1:
        # As in "Vorname, Name" and "Name, Surname".
        places["last_name" if parts == ["first_name"] else "first_name"] = places.pop("name")
    elif "name" in places:
        return {"name": places["name"]}
    elif parts:
        places = _one_each([it for it in naming if it.rank < BUYER], chosen | places, *PARTS) | places
    elif player is not None:
        return {"name": player}
    return places


def _email(sources: list[Source], chosen: Places, with_buyer: bool = False) -> Places:
    headed = [it for it in sources if it.field == "email" and it.rank == LISTED and not it.is_answers]
    places = _one_each(headed, chosen, "email")
    if "email" in chosen or any(it.said for it in headed):
        return places
    for it in sorted(sources, key=lambda it: (it.field not in ("email", "username"), it.rank)):
        if it.field == "email" and it.rank < BUYER:
            is_own = any(map(cells.holds_address, it.values))
        elif it.field in NAMING or (it.field == "email" and with_buyer):
            is_own = it.is_addresses
        else:
            # Only the values speak for it, so one address for two players speaks against it.
            is_own = it.is_addresses and len(set(it.said)) == len(it.said)
            is_own = is_own and not it.field and not SOMEONE_ELSE.search(it.title)
        if is_own:
            return {"email": it.place}
    return places


def _name_elsewhere(places: Places, sources: list[Source], teams: bool) -> None:
    """Names under "User", or pairs under "Team"."""
    for it in sources:
        is_spaced = it.field == "username" and 2 * sum(" " in value for value in it.said) > len(it.said)
        is_pairs = it.field == "team" and teams and any(map(cells.partners_in, it.values))
        if (is_spaced or is_pairs) and places.get(it.field) == it.place:
            places["name"] = places.pop(it.field)
            return
