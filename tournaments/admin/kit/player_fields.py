"""Naming players. Only those whom the league already knows are listed: any other username is typed."""

import re
from collections.abc import Iterable, Mapping
from typing import Any
from uuid import UUID

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from tongist.accounts.models import User
from tongist.accounts.services import find_accounts
from tournaments import access
from tournaments.models import Tournament
from tournaments.services.entries.entries import holders_of_accounts

# Well under the number of fields that Django takes in one request.
MOST_LISTED = 500


def known_players(tournament: Tournament) -> list[tuple[str, str]]:
    """Choices of the league's players who are not in this tournament."""
    taken = holders_of_accounts(tournament)
    players = access.players_of(tournament.league).filter(is_active=True).order_by("username_key")
    free = [player for player in players[: MOST_LISTED + len(taken)] if player.id not in taken]
    return [(player.username, _label(player)) for player in free[:MOST_LISTED]]


class UsernamesField(forms.Field):
    """Takes ticked usernames. One who was entered meanwhile is refused by the service, which says so."""

    def to_python(self, value: list[str] | None) -> list[str]:
        return [forms.CharField().clean(name) for name in value or []]


def accounts_named(ticked: Iterable[str], typed: str) -> list[User]:
    names = [*ticked, *filter(None, re.split(r"[\s,;]+", typed))]
    return list(dict.fromkeys(find_accounts(names, "usernames")))


def _label(player: User) -> str:
    return f"{player.display_name} ({player.username})" if player.display_name else player.username


class PlayersField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    widget = forms.CheckboxSelectMultiple

    def __init__(
        self, players: QuerySet[User], elsewhere: Mapping[UUID, str] | None = None, **options: Any
    ) -> None:
        self.elsewhere = elsewhere or {}
        super().__init__(players, label=_("Players"), **options)

    def label_from_instance(self, obj: User) -> str:
        if obj.id not in self.elsewhere:
            return _label(obj)
        return _("{name}, now in {division}").format(name=_label(obj), division=self.elsewhere[obj.id])
