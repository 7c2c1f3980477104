from typing import Any

import msgspec
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from tongist.core.api.serializers import StrictBooleanField, StrictIntegerField, StrictSerializer
from tongist.core.problems import Invalid
from tournaments.api.fields import AccountField, entry_field
from tournaments.api.serializers.common import ReasonSerializer, SeqSerializer
from tournaments.formats.reported import Score
from tournaments.models import Report
from tournaments.services.play.tables import MAX_SCORE
from tournaments.services.reporting import report_reading, scores, seats
from tournaments.services.reporting.pads import Pad


def _figure(hint: str = "", **options: Any) -> StrictIntegerField:
    return StrictIntegerField(min_value=-MAX_SCORE, max_value=MAX_SCORE, help_text=hint, **options)


class GivenScoreSerializer(StrictSerializer):
    entry = entry_field()
    score = _figure("Needed, unless `absent`.", required=False)
    tricks = _figure("In all the deals. They part equal scores.", required=False, allow_null=True)
    absent = StrictBooleanField(required=False, help_text="It did not come.")

    def validate(self, attrs: dict[str, Any]) -> tuple[str, Score]:
        entry = attrs.pop("entry")
        if "score" not in attrs and not attrs.get("absent"):
            raise s.ValidationError(
                {"score": _("Give the score of {entry}, or say that it was absent.").format(entry=entry)}
            )
        return str(entry.id), Score(**attrs)


class NewReportSerializer(SeqSerializer):
    results = s.ListField(
        child=GivenScoreSerializer(), max_length=6, required=False, help_text="One for each side."
    )
    games = s.ListField(
        child=s.ListField(child=GivenScoreSerializer(), max_length=6),
        max_length=24,
        required=False,
        help_text="Instead of `results`, at a table of several games: those of each.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("results" in attrs) == ("games" in attrs):
            raise Invalid(
                "results", _("Give the table's results, or else those of each of its games in `games`.")
            )
        games = attrs.pop("games") if "games" in attrs else [attrs.pop("results")]
        if any(len(dict(game)) < len(game) for game in games):
            raise Invalid("results", _("An entry is listed twice."))
        return attrs | {"given": list(map(dict, games))}


class AnswerSerializer(SeqSerializer):
    report = s.UUIDField(
        required=False,
        allow_null=True,
        help_text="The `id` of the one that you read. If that was replaced, the answer is 409.",
    )


class ReasonedAnswerSerializer(AnswerSerializer, ReasonSerializer):
    pass


class ScoreSerializer(s.Serializer[Any]):
    score = s.IntegerField()
    tricks = s.IntegerField(allow_null=True)
    absent = s.BooleanField()


class ReportedSideSerializer(s.Serializer[Any]):
    entry = s.UUIDField(source="side.entry_id")
    name = s.CharField(source="side.entry.name")
    place = s.IntegerField(source="outcome.place")
    score = s.IntegerField(source="outcome.score")
    tricks = s.IntegerField(source="outcome.tricks")
    absent = s.BooleanField(source="outcome.absent")
    games = ScoreSerializer(many=True)


class ReportSerializer(s.Serializer[Any]):
    id = s.UUIDField()
    table = s.UUIDField(source="table_id")
    entry = s.UUIDField(source="entry_id", help_text="The side that made it.")
    status = s.SerializerMethodField(
        help_text="`waiting`, `contested`, `withdrawn`, `confirmed` or `stood` or, once the staff have given "
        "the table a result, `accepted` or `overruled`."
    )
    results = s.SerializerMethodField()
    doubts = s.SerializerMethodField(help_text="Why the rules would not have ended a game there.")
    contested_by = s.ListField(child=s.UUIDField(), source="objectors")
    reason = s.CharField(source="objection.text", default="", help_text="For contesting it.")
    at = s.DateTimeField()
    due_at = s.DateTimeField(help_text="For an answer.")

    def get_status(self, report: Report) -> str:
        return report_reading.status_of(report)

    @extend_schema_field(ReportedSideSerializer(many=True))
    def get_results(self, report: Report) -> Any:
        return ReportedSideSerializer(
            report_reading.rows_of(report, seats.sides_at(report.table)), many=True
        ).data

    def get_doubts(self, report: Report) -> list[str]:
        return scores.doubts(report.table, scores.stored(report.games))


class HandSerializer(StrictSerializer):
    player = AccountField()
    tricks = _figure(required=False)
    cards = _figure("The points in those tricks, the Tongist Card's included.", required=False)
    tongists = _figure("Tongist Cards collected.", required=False)
    tokens = _figure("Left at the end.", required=False)
    doubled = _figure("The points in the tricks that were doubled.", required=False)
    lies_caught = _figure(required=False)
    failed_challenges = _figure(required=False)


class WhichDealSerializer(StrictSerializer):
    game = StrictIntegerField(default=1)
    deal = StrictIntegerField()
    version = StrictIntegerField(help_text="The pad's, when you looked.")


class DealSerializer(WhichDealSerializer):
    version = StrictIntegerField(
        required=False, help_text="The pad's, when you looked. Needed to mend a deal."
    )
    players = s.ListField(child=HandSerializer(), max_length=6, help_text="A figure that is left out is 0.")


class AbsentSerializer(StrictSerializer):
    absent = s.ListField(child=entry_field(), max_length=6)


class PadSerializer(s.Serializer[Any]):
    version = s.IntegerField(source="row.version")
    absent = s.ListField(child=s.UUIDField(), source="row.absent")
    players = s.SerializerMethodField(help_text="Those who came, in seat order.")
    games = s.SerializerMethodField(
        help_text="Each is {deals, totals, over}. A deal lists each player's figures with their `line`, "
        "which is null after the game's end. `totals` has {entry, score, tricks} for each side."
    )
    next = s.SerializerMethodField(help_text="{game, deal}, or null once play is over.")

    def get_players(self, pad: Pad) -> list[str]:
        return [player.username for player in pad.players]

    def get_next(self, pad: Pad) -> dict[str, int] | None:
        return pad.next._asdict() if pad.next else None

    def get_games(self, pad: Pad) -> list[dict[str, Any]]:
        names = self.get_players(pad)
        return [
            {
                "deals": [
                    [
                        {
                            "player": name,
                            **msgspec.to_builtins(deal[seat]),
                            "line": msgspec.to_builtins(sheet.lines[at][seat])
                            if at < len(sheet.lines)
                            else None,
                        }
                        for seat, name in enumerate(names)
                    ]
                    for at, deal in enumerate(deals)
                ],
                "totals": [
                    {"entry": side.entry_id, "score": total.score, "tricks": total.tricks}
                    for side, total in zip(pad.here, sheet.scores, strict=True)
                ],
                "over": sheet.is_over,
            }
            for deals, sheet in zip(pad.games, pad.sheets, strict=True)
        ]
