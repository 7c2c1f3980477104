"""Finds the header row, and which field each of its columns holds."""

import re
import unicodedata
from collections.abc import Sequence

from tournaments.roster.values import Line

MAX_TITLE_ROWS = 30
MAX_HEADING_LENGTH = 80

# What a column may be headed, in English and a few other languages.
SPELLINGS = {
    "name": "your name, your full name, "
    "name, names, full name, player name, player's name, display name, participant name, "
    "member name, vollständiger name, spielername, nom, nom complet, nombre, nombre completo, nome, "
    "nome completo, naam, namn, navn, imię i nazwisko, имя, фио, 名前, 氏名, 姓名, 이름",
    "player": "player, players, participant, participants, entrant, member, competitor, spieler, teilnehmer, "
    "joueur, jugador, jogador, giocatore, speler, spelare, gracz, игрок",
    "first name": "first name, first, given name, given names, forename, vorname, prénom, voornaam, "
    "förnamn, imię",
    "last name": "last name, last, surname, family name, nachname, familienname, nom de famille, apellido, "
    "apellidos, sobrenome, apelido, cognome, achternaam, efternamn, nazwisko, фамилия",
    "email": "your email, your email address, "
    "email, emails, email address, mail, mail address, player email, contact email, e-mail-adresse, "
    "mailadresse, courriel, adresse e-mail, adresse mail, correo, correo electrónico, e-mailadres, e-post, "
    "adres e-mail, почта, эл. почта, электронная почта, メール, メールアドレス, 邮箱, 电子邮件, 이메일",
    "username": "username, user, login, login name, account, account name, handle, benutzername, benutzer, "
    "nom d'utilisateur, identifiant, usuario, nombre de usuario, nome utente, gebruikersnaam, användarnamn, "
    "логин, ユーザー名, 用户名",
    "seed": "seed, seeds, seeding, seed no, seed number, setzplatz, setzliste, setzung, tête de série, "
    "cabeza de serie, testa di serie, plaatsing, посев, シード, 种子",
    "team": "team, teams, team name, pair, mannschaft, équipe, equipo, squadra, ploeg, lag, drużyna, "
    "команда, チーム, 队伍, 팀",
}
NAMING = {"name", "player", "first name", "last name", "username"}
REMARK = re.compile(r"\((optional|required|s)\)")


def _key(heading: str) -> str:
    """Case, accents, spaces and signs do not matter."""
    plain = unicodedata.normalize("NFKD", REMARK.sub("", heading[:MAX_HEADING_LENGTH].casefold()))
    return "".join(filter(str.isalnum, plain))


FIELD_OF = {_key(spelling): field for field, listed in SPELLINGS.items() for spelling in listed.split(",")}


def fields_of(cells: Sequence[str]) -> list[str | None]:
    return [FIELD_OF.get(_key(cell)) for cell in cells]


def likeness(line: Line) -> tuple[int, int, int]:
    """How much a row looks like the header. A title such as "Players" loses to the real one below it."""
    fields = set(fields_of(line.cells)) - {None}
    return (len(fields), sum(map(bool, line.cells)), len(line.cells)) if fields & NAMING else (0, 0, 0)


def find_header(top: Sequence[Line]) -> Line | None:
    best = max(top, key=likeness, default=None)
    return best if best and any(likeness(best)) else None
