"""The player on a row, or the pair."""

import re

from games.translation import gettext as _
from games.translation import phrase
from tournaments.roster import cells
from tournaments.roster.columns import ANONYMOUS, Places
from tournaments.roster.values import PARTNER, Line, Person, Roster

MAX_SEED = 1_000_000
# Three digits after a point or comma could be decimals or thousands, so they do not match.
SEED = re.compile(r"['#+]?\s?(\d{1,7})(?:[.,](?:0{0,2}|0{4,})|st|nd|rd|th)?", re.IGNORECASE)
SCIENTIFIC = re.compile(r"\d(\.\d+)?E\+0?\d", re.IGNORECASE)
SPREADSHEET_ERROR = re.compile(r"#(N/A|REF!|NAME\?|VALUE!|DIV/0!|NUM!|NULL!|SPILL!|ERROR!)")
WRAPPED_ADDRESS = re.compile(r"(?:[^<>@]*<)?(?:mailto:)?([^<>]*?)>?[,;]?", re.IGNORECASE)
BETWEEN_ADDRESSES = re.compile(r" and |[\s,;&/]+")
MAX_LENGTHS = {"name": 150, "username": 150, "known_as": 254, "team": 150, "email": 254, "seed": 30}
PUBLIC = {"name": phrase("names"), "username": phrase("usernames"), "team": phrase("teams' names")}
MAX_CLUB_LENGTH = 80
NO_CLUB = {
    "no",
    "no club",
    "unattached",
    "unaffiliated",
    "independent",
    "?",
    "0",
    "kein",
    "keiner",
    "vereinslos",
}

Given = dict[str, str]


def read_people(roster: Roster, line: Line, places: Places, pairs: bool) -> None:
    """`pairs` says that a name such as "Ilse & Bisi" is two players'."""
    row = {field: line.at(index) for field, index in places.items()}
    players = [_player(row, ""), _player(row, PARTNER)]
    if not any(map(_said, players[1].values())):
        players = _parted(players[0]) if pairs else players[:1]
    shared = {"team": row.get("team", ""), "seed": _said(row.get("seed", ""))}
    club = _club(roster, line.row, row.get("club", ""))
    before = len(roster.faults)
    people = []
    for index, given in enumerate(map(_with_address_in_place, players)):
        person = Person(line.row, is_partner=index > 0)
        checked = given if index else given | shared
        faults = {field: detail for field, text in checked.items() if (detail := _fault_in(field, text))}
        if not (given["name"] or given["username"] or given["known_as"]):
            faults["name"] = _("The name is missing. Fill it in, or delete the row.")
        for field, detail in faults.items():
            roster.fault(person, field, detail)
        if not faults:
            address = WRAPPED_ADDRESS.fullmatch(given["email"])
            person = person._replace(
                name=given["name"],
                email=address[1].strip() if address else given["email"],
                username=given["username"],
                known_as=given["known_as"],
                seed=_seed(shared["seed"]),
                team=shared["team"],
                club=club,
            )
            people.append(person)
    if len(roster.faults) == before:
        roster.people += people


def _club(roster: Roster, row: int, text: str) -> str:
    """One that cannot be a club's name stops nobody from entering."""
    if text.lower() in cells.NOTHING | NO_CLUB:
        return ""
    if (
        len(text) > MAX_CLUB_LENGTH
        or SPREADSHEET_ERROR.search(text)
        or cells.holds_address(text)
        or "\ufffd" in text
    ):
        roster.unread_clubs.append(
            _("Row {row} has no club, as {text} cannot be a club's name.").format(
                row=row, text=text[:MAX_CLUB_LENGTH]
            )
        )
        return ""
    return text


def _said(text: str) -> str:
    return "" if text.lower() in cells.NOTHING else text


def _player(row: Given, whose: str) -> Given:
    parts = (row.get(whose + part, "") for part in ("first_name", "name", "last_name"))
    given = {field: _said(row.get(whose + field, "")) for field in ("email", "username", "known_as")}
    if given["email"].lower() == ANONYMOUS:
        given["email"] = ""
    return given | {"name": " ".join(filter(None, parts))}


def _parted(given: Given) -> list[Given]:
    """One address or username on the row is the first player's."""
    names = cells.partners_in(given["name"])
    if not names:
        return [given]
    first, second = given | {"name": names[0]}, dict.fromkeys(given, "") | {"name": names[1]}
    addresses = list(filter(None, BETWEEN_ADDRESSES.split(given["email"])))
    if len(addresses) == 2 and all(map(cells.is_address, addresses)):
        first["email"], second["email"] = addresses
    if usernames := cells.partners_in(given["username"]):
        first["username"], second["username"] = usernames
    return [first, second]


def _with_address_in_place(given: Given) -> Given:
    """An address that came as the username, or after the name, goes where it stays private."""
    name, address = cells.name_and_address(given["name"])
    if cells.is_address(given["username"]):
        address = given["username"]
        given = given | {"username": "", "known_as": address}
    return given | {"name": name, "email": given["email"] or address}


def _fault_in(field: str, text: str) -> str | None:
    if len(text) > MAX_LENGTHS[field]:
        return _("This is too long. Keep it to {most} characters.").format(most=MAX_LENGTHS[field])
    if SPREADSHEET_ERROR.search(text):
        return _("{text} is a spreadsheet's error. Type the value in.").format(text=text)
    if "\ufffd" in text:
        return _("A letter of {text} was lost when the file was saved. Type it again.").format(text=text)
    if field in PUBLIC and cells.holds_address(text):
        return _(
            "This holds an e-mail address, and {public} are public. Put addresses in a column headed email."
        ).format(public=PUBLIC[field])
    if field == "seed" and text and _seed(text) is None:
        return _("{text} is not a seed. Write a whole number from 1 to {max_seed}, in plain digits.").format(
            text=text, max_seed=MAX_SEED
        )
    return None


def _seed(text: str) -> int | None:
    found = SEED.fullmatch(str(float(text)) if SCIENTIFIC.fullmatch(text) else text)
    return int(found[1]) if found and 1 <= int(found[1]) <= MAX_SEED else None
