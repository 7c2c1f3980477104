from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from games.api.shapes import OptionsField
from tongist.core.api.serializers import (
    StrictBooleanField,
    StrictCharField,
    StrictIntegerField,
    StrictSerializer,
)
from tournaments import access
from tournaments.api.fields import LocalTimeField, NumberField, RowField
from tournaments.api.shapes.common import ReasonSerializer, examples
from tournaments.formats.values import TIE_BREAKS
from tournaments.models import Division, Entry, Stage, Tournament
from tournaments.services import reading


def _optional_count(help_text: str) -> StrictIntegerField:
    return StrictIntegerField(required=False, allow_null=True, help_text=help_text)


class StageSerializer(StrictSerializer):
    format = s.ChoiceField(Stage.Format.values)
    table_size = StrictIntegerField(required=False, help_text="Seats at a table: 2 to 6, and 4 if not given.")
    games_per_table = StrictIntegerField(required=False, help_text="Seats rotate between them.")
    rounds = _optional_count("Swiss and round robin. If not given, as many as the entries call for.")
    groups = StrictIntegerField(required=False, help_text="Swiss and round robin.")
    advance = _optional_count("How many go on to the next stage, from all groups together.")
    advance_per_table = _optional_count("Knockout. If not given, half of the table.")
    third_place = StrictBooleanField(required=False, help_text="Knockout.")


class SettingsSerializer(StrictSerializer):
    name = StrictCharField()
    stages = StageSerializer(many=True)
    rules = OptionsField(required=False)
    division = RowField(
        lambda context: Division.objects.filter(season__league__in=access.visible_leagues(context["actor"])),
        required=False,
        allow_null=True,
        help_text="The division whose season table it counts for.",
    )
    self_entry = StrictBooleanField(required=False, help_text="Players may enter themselves.")
    capacity = _optional_count("Later entries join a waiting list.")
    check_in = StrictBooleanField(required=False, help_text="The start leaves out who has not checked in.")
    seeding = s.ChoiceField(Tournament.Seeding.values, required=False)
    place_points = s.ListField(child=NumberField(), required=False, help_text="From first place to last.")
    tie_breaks = s.ListField(child=s.ChoiceField(list(TIE_BREAKS)), required=False)
    over_the_board = StrictBooleanField(required=False, help_text="No games open: results are typed in.")
    draft_rounds = StrictBooleanField(required=False, help_text="Each round waits to be published.")
    start_seconds = StrictIntegerField(required=False, help_text="Time to send `ready`: 600 if not given.")
    first_round_at = LocalTimeField(required=False)
    days_between_rounds = _optional_count("If not given, each round follows the last at once.")
    dispute_window_seconds = _optional_count("Each round opens no sooner than this after the last has ended.")
    dispute_lapse_seconds = _optional_count("A dispute that no referee has answered lapses after this.")


@examples(
    {
        "Swiss": {"name": "Club night", "stages": [{"format": "swiss", "rounds": 3}]},
        "Groups and a playoff": {
            "name": "Spring Cup",
            "stages": [
                {"format": "round_robin", "groups": 2, "advance": 4},
                {"format": "knockout", "table_size": 2, "third_place": True},
            ],
            "rules": {"target_score": 200},
            "dispute_window_seconds": 300,
        },
    }
)
class NewTournamentSerializer(SettingsSerializer):
    league = RowField(
        lambda context: access.visible_leagues(context["actor"]),
        required=False,
        allow_null=True,
        help_text="If not given, the first league that you organise. If you have none, one is made.",
    )


@examples(
    {
        "Times for disputes": {"dispute_window_seconds": 300, "dispute_lapse_seconds": 3600},
        "Other stages": {"stages": [{"format": "knockout", "table_size": 4, "advance_per_table": 2}]},
    }
)
class TournamentChangeSerializer(SettingsSerializer, ReasonSerializer):
    name = StrictCharField(required=False)
    stages = StageSerializer(many=True, required=False)


class TournamentSerializer(SettingsSerializer):
    id = s.UUIDField()
    status = s.ChoiceField(Tournament.Status.values)
    league = s.UUIDField(source="league_id")
    division = s.UUIDField(source="division_id", allow_null=True)  # type: ignore[assignment]
    first_round_at = s.DateTimeField(allow_null=True)  # type: ignore[assignment]
    created_at = s.DateTimeField()
    ended_at = s.DateTimeField(allow_null=True)


class ChampionSerializer(s.Serializer[Any]):
    entry = s.UUIDField(source="id")
    name = s.CharField()
    players = s.SerializerMethodField()

    def get_players(self, entry: Entry) -> list[str]:
        return [account.username for account in (entry.player, entry.partner) if account]


class TournamentDetailSerializer(TournamentSerializer):
    champion = s.SerializerMethodField(help_text="Null until it has finished, or if nobody came to win it.")

    @extend_schema_field(ChampionSerializer(allow_null=True))
    def get_champion(self, tournament: Tournament) -> Any:
        champion = reading.champion_of(tournament)
        return champion and ChampionSerializer(champion).data


class NewAnnouncementSerializer(StrictSerializer):
    subject = StrictCharField()
    text = StrictCharField()


class AnnouncementSerializer(s.Serializer[Any]):
    id = s.UUIDField()
    author = s.CharField(source="author.username")
    subject = s.CharField()
    text = s.CharField()
    created_at = s.DateTimeField()
