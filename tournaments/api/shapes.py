from typing import Any

from rest_framework import serializers as s

from games.api.shapes import OptionsField
from tongist.core.api.serializers import StrictCharField, StrictIntegerField, StrictSerializer
from tournaments.models import Stage, Table, Tournament


class StageSerializer(StrictSerializer):
    format = s.ChoiceField(Stage.Format.values)
    table_size = StrictIntegerField(required=False, help_text="Seats at a table: 2 to 6, and 4 if not given.")
    advance_per_table = StrictIntegerField(required=False, allow_null=True, help_text="Half, if not given.")


class NewTournamentSerializer(StrictSerializer):
    name = StrictCharField()
    rules = OptionsField(required=False)
    stages = StageSerializer(many=True)
    start_seconds = StrictIntegerField(required=False, help_text="Time to send `ready`: 600 if not given.")


class TournamentSerializer(s.Serializer[Any]):
    id = s.UUIDField()
    name = s.CharField()
    status = s.ChoiceField(Tournament.Status.values)
    rules = OptionsField()
    stages = StageSerializer(many=True)
    start_seconds = s.IntegerField()
    created_at = s.DateTimeField()


class NewEntrySerializer(StrictSerializer):
    player = StrictCharField()
    seed = StrictIntegerField(required=False, allow_null=True, min_value=1, max_value=10**6)


class EntrySerializer(s.Serializer[Any]):
    id = s.UUIDField()
    player = s.CharField(source="player.username")
    seed = s.IntegerField(allow_null=True)


class TableSerializer(s.Serializer[Any]):
    id = s.UUIDField()
    stage = s.IntegerField(source="round.stage.number")
    round = s.IntegerField(source="round.number")
    number = s.IntegerField()
    status = s.ChoiceField(Table.Status.values)
    players = s.SerializerMethodField(help_text="In seat order. One player with no games has a bye.")
    games = s.SerializerMethodField()

    def get_players(self, table: Table) -> list[str]:
        return [side.entry.player.username for side in table.sides.all()]

    def get_games(self, table: Table) -> list[str]:
        return [str(link.game_id) for link in table.games.all()]


class StandingSerializer(s.Serializer[Any]):
    rank = s.IntegerField()
    player = s.CharField()
    points = s.IntegerField()
    wins = s.IntegerField()
    score = s.IntegerField()
    tricks = s.IntegerField()
    seed = s.IntegerField()
