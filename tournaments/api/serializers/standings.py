from typing import Any, cast

from rest_framework import serializers as s

from tongist.core.api.serializers import Fields
from tournaments.api.fields import FormatField, NumberField
from tournaments.formats.tie_breaks import TIE_BREAKS
from tournaments.models import Entry
from tournaments.services.base.reading import Ranked


class StandingSerializer(s.Serializer[Any]):
    rank = s.IntegerField(source="standing.rank")
    player = s.SerializerMethodField(help_text="The username, or a team's name.")
    name = s.CharField(source="entry.name")
    players = s.SerializerMethodField()
    bot = s.BooleanField(source="entry.is_bot")
    entry = s.UUIDField(source="entry.id")
    status = s.ChoiceField(Entry.Status.values, source="entry.status")
    stage = s.IntegerField(source="standing.stage", help_text="The stage that these figures are from.")
    group = s.IntegerField(source="standing.group")
    played = s.IntegerField(source="standing.played")
    away = s.IntegerField(source="standing.away", help_text="Rounds away. What they earn is in `points`.")
    points = NumberField(source="standing.points", help_text="After `penalty` has been taken off.")
    penalty = NumberField(source="standing.penalty")
    dropped = s.BooleanField(source="standing.dropped", help_text="Its results, by `drop_under_half`.")
    above_par = s.FloatField(
        required=False, allow_null=True, help_text="With `?par=1`. Null until a game of its is reviewed."
    )
    let_stand = s.SerializerMethodField(
        help_text="Where a table stands despite a correction: `stayed` for who has a place there that the "
        "results do not give, and `kept_out` for who should have had it."
    )

    def get_fields(self) -> Fields:
        figures = {
            name: (s.IntegerField if tie_break.whole else NumberField)(
                source=f"standing.figures.{name}", help_text=f"{tie_break.label}. {tie_break.meaning}"
            )
            for name, tie_break in TIE_BREAKS.items()
        }
        return super().get_fields() | figures

    def to_representation(self, row: Any) -> dict[str, Any]:
        shown = super().to_representation(row)
        if not hasattr(row, "above_par"):  # It was not asked for, which is not the same as null.
            del shown["above_par"]
        return shown

    def get_player(self, row: Ranked) -> str:
        return row.entry.name if row.entry.partner else row.entry.player.username

    def get_let_stand(self, row: Ranked) -> str | None:
        return cast(str | None, self.context["marks"].get(row.standing.entry))

    def get_players(self, row: Ranked) -> list[str]:
        return [account.username for account in (row.entry.player, row.entry.partner) if account]


class RoundPreviewSerializer(s.Serializer[Any]):
    number = s.IntegerField()
    tables = s.ListField(child=s.IntegerField(), help_text="How many entries sit at each.")
    byes = s.IntegerField()

    def get_fields(self) -> Fields:
        # Declared here because `label` is also an attribute of every serializer.
        return super().get_fields() | {"label": s.CharField(allow_blank=True)}


class StagePreviewSerializer(s.Serializer[Any]):
    number = s.IntegerField()
    format = FormatField()
    entrants = s.IntegerField()
    groups = s.ListField(child=s.IntegerField(), help_text="The size of each.")
    rounds = RoundPreviewSerializer(many=True)
    repeats = s.IntegerField(allow_null=True, help_text="In a round robin, the pairs that meet again.")
    unmet = s.IntegerField(allow_null=True, help_text="In a round robin, a group's pairs that never meet.")
