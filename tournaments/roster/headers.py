"""Finds the header row, and which field each of its columns holds."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from tournaments.roster.values import Line

MAX_TITLE_ROWS = 30
MAX_HEADING_LENGTH = 80

# What a column may be headed, in English and a few other languages.
SPELLINGS = {
    "name": "your name, your full name, "
    "name, names, full name, player name, player's name, display name, participant name, "
    "member name, vollständiger name, spielername, nom, nom complet, nombre, nombre completo, nome, "
    "nome completo, naam, namn, navn, pangalan, imię i nazwisko, имя, фио, 名前, 氏名, 姓名, 이름",
    "player": "player, players, participant, participants, entrant, member, competitor, spieler, teilnehmer, "
    "joueur, jugador, jogador, giocatore, speler, spelare, manlalaro, gracz, игрок",
    "first_name": "first name, first, given name, given names, forename, vorname, prénom, voornaam, "
    "förnamn, imię",
    "last_name": "last name, last, surname, family name, nachname, familienname, nom de famille, apellido, "
    "apellidos, sobrenome, apelido, cognome, achternaam, efternamn, nazwisko, apelyido, фамилия",
    "email": "your email, your email address, "
    "email, emails, email address, mail, mail address, player email, contact email, e-mail-adresse, "
    "mailadresse, courriel, adresse e-mail, adresse mail, correo, correo electrónico, e-mailadres, e-post, "
    "adres e-mail, почта, эл. почта, электронная почта, メール, メールアドレス, 邮箱, 电子邮件, 이메일",
    "username": "username, user, login, login name, account, account name, handle, benutzername, benutzer, "
    "nom d'utilisateur, identifiant, usuario, nombre de usuario, nome utente, gebruikersnaam, användarnamn, "
    "логин, ユーザー名, 用户名",
    "seed": "seed, seeds, seeding, seed no, seed number, setzplatz, setzliste, setzung, tête de série, "
    "cabeza de serie, testa di serie, plaatsing, посев, シード, 种子",
    "team": "team, teams, team name, pair, mannschaft, équipe, equipo, squadra, ploeg, lag, koponan, "
    "drużyna, команда, チーム, 队伍, 팀",
    "club": "club, clubs, club name, home club, affiliation, verein, klub, klubb, clube, circolo, "
    "vereniging, клуб, クラブ, 所属, 俱乐部, 클럽",
}
NAMING = {"name", "player", "first_name", "last_name", "username"}
REMARK = re.compile(r"\((optional|required|s)\)")
ASIDE = re.compile(r"\([^()]*\)")
WORD = re.compile(r"[^\W\d_]+|\d+")

# Forms and ticket shops word their own headings. One is understood only if every word of it is.
FILLERS = {
    *("what", "whats", "is", "s", "your", "the", "of", "and", "please", "enter"),
    *("full", "real", "e", "address", "value", "primary", "contact"),
}
PLAYERS = {"player", "attendee", "participant", "member", "entrant", "registrant", "ticketholder", "captain"}
BUYERS = {"buyer", "purchaser", "customer", "billing", "order"}
PARTNERS = {"partner", "partners", "teammate", "partnerin", "partenaire", "pareja", "companero"}
NUMBERS = {"1": 1, "one": 1, "a": 1, "2": 2, "two": 2, "b": 2, "second": 2}
NICKNAMES = ("shortgamertag", "playershortgamertag", "gamertag", "playergamertag", "nickname")
STATUSES = {"status", "attendeestatus", "orderstatus", "ticketstatus", "approvalstatus", "rsvp"}
LISTED, WORDED, BUYER, NICKNAME = range(4)


class Heading(NamedTuple):
    field: str
    rank: int = LISTED  # Of two columns for one field, the lower is read.
    number: int = 0  # as in "Player 2"
    of_partner: bool = False


def _plain(heading: str) -> str:
    text = unicodedata.normalize("NFKD", REMARK.sub("", heading[:MAX_HEADING_LENGTH].casefold()))
    return "".join(character for character in text if not unicodedata.combining(character))


def _key(heading: str) -> str:
    """Case, accents, spaces and signs do not matter."""
    return "".join(filter(str.isalnum, _plain(heading)))


FIELD_OF = {_key(spelling): field for field, listed in SPELLINGS.items() for spelling in listed.split(",")}


def heading_of(cell: str) -> Heading | None:
    if not cell:
        return None
    key = _key(cell)
    if key in FIELD_OF:
        return Heading(FIELD_OF[key])
    if key in STATUSES:
        return Heading("status", WORDED)
    if key in NICKNAMES:
        return Heading("name", NICKNAME + NICKNAMES.index(key))
    text = _plain(cell).replace("ticket holder", "ticketholder").replace("team mate", "teammate")
    text = text.replace("first player", "player 1")
    return _worded(WORD.findall(text)) or _worded(WORD.findall(ASIDE.sub("", text)))


def _worded(words: list[str]) -> Heading | None:
    number = next((NUMBERS[word] for word in words if word in NUMBERS), 0)
    of_partner = not PARTNERS.isdisjoint(words)
    rest = [word for word in words if word not in NUMBERS and word not in PARTNERS]
    field = FIELD_OF.get("".join(rest)) if number or of_partner else None
    if field is None:
        core = [word for word in dict.fromkeys(rest) if word not in FILLERS | PLAYERS | BUYERS]
        if not core:
            is_bare = FILLERS.isdisjoint(set(rest) - {"your", "s"}) and BUYERS.isdisjoint(rest)
            field = "player" if is_bare and (of_partner or not PLAYERS.isdisjoint(rest)) else None
        elif set(core) == {"first", "last", "name"}:
            field = "name"
        else:
            field = FIELD_OF.get("".join(core)) or FIELD_OF.get("".join(reversed(core)))
    # A participant's username is another site's, and could be a stranger's here.
    if field is None or field == "seed" or (field == "username" and not (number or of_partner)):
        return None
    return Heading(field, WORDED if BUYERS.isdisjoint(words) else BUYER, number, of_partner)


def likeness(line: Line, listed_only: bool = False) -> tuple[int, ...]:
    """How much a row looks like the header. A title such as "Players" loses to the real one below it."""
    headings = [
        heading
        for heading in map(heading_of, line.cells)
        if heading and heading.field not in ("status", "club")
    ]
    filled = len(line.filled)
    if len({heading.number for heading in headings if heading.field in NAMING}) < 2:
        # On its own, "Player 1" is somebody's name. Microsoft Forms puts "Name2" beside its own "Name".
        headings = [heading for heading in headings if not heading.number]
    if listed_only:
        headings = [it for it in headings if it.rank == LISTED]
    elif filled == 1:
        headings = [it for it in headings if it.rank == LISTED or it.field != "player"]
    fields = {(it.field, it.of_partner or it.number == 2) for it in headings}
    names = any(field in NAMING and not second for field, second in fields)
    return (names, len(fields), filled, len(line.cells)) if names or len(fields) > 1 else ()


def has_names(header: Line) -> bool:
    """One such as "Pair, Seed" has not."""
    return bool(likeness(header)[0])


def find_header(top: Sequence[Line]) -> Line | None:
    best = max(top, key=likeness, default=None)
    if best is None or not likeness(best):
        return None
    # Values such as Captain and Partner read as worded headings, so a row must be wider to win by those.
    listed = max(top, key=lambda line: likeness(line, listed_only=True))
    is_above = listed.row < best.row and len(listed.filled) >= len(best.filled)
    return listed if is_above and likeness(listed) and has_names(listed) else best
