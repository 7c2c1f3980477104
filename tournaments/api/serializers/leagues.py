import base64
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers as s

from tongist.core.api.serializers import StrictBooleanField, StrictCharField, StrictSerializer
from tongist.core.http.link_previews import absolute
from tournaments.api.fields import AccountField
from tournaments.models import League, Role
from tournaments.services.leagues.zone_change import Keep


class LeagueFieldsSerializer(StrictSerializer):
    name = StrictCharField(required=False)
    time_zone = StrictCharField(required=False, help_text="Such as `Europe/Berlin`. A new league's is UTC.")
    is_public = StrictBooleanField(required=False, help_text="A new league is public.")
    rates_house_bots = StrictBooleanField(
        required=False, help_text="False in a new league. A change works the ratings out again."
    )
    rates_over_the_board = StrictBooleanField(
        required=False, help_text="Whether typed and reported results are rated. As `rates_house_bots`."
    )
    colour = StrictCharField(
        required=False,
        allow_blank=True,
        allow_null=True,
        help_text="Such as `#1a5fb4`, `rgb(26, 95, 180)` or `navy`. Blank or null for the usual one.",
    )


class LeagueChangeSerializer(LeagueFieldsSerializer):
    keep = s.ChoiceField(
        [choice.value for choice in Keep],
        required=False,
        help_text="What the times that are set keep under a new `time_zone`. By default, their `moment`.",
    )


class NewLeagueSerializer(LeagueFieldsSerializer):
    name = StrictCharField()


class LeagueSerializer(s.Serializer[Any]):
    id = s.UUIDField()
    name = s.CharField()
    time_zone = s.CharField()
    is_public = s.BooleanField()
    rates_house_bots = s.BooleanField()
    rates_over_the_board = s.BooleanField()
    colour = s.CharField(allow_blank=True, help_text="As `#rrggbb`, or blank.")
    logo = s.SerializerMethodField(help_text="The address of a PNG, or null.")
    created_at = s.DateTimeField()

    def get_logo(self, league: League) -> str | None:
        return absolute(self.context["request"], league.logo_path) if league.logo_digest else None


class UploadedLogoSerializer(StrictSerializer):
    file = s.FileField(help_text="PNG, JPEG, WebP, GIF or BMP, of up to 5 MB and 25 million pixels.")


class EncodedLogoSerializer(StrictSerializer):
    file = StrictCharField(help_text="The same, in base64.")

    def validate_file(self, text: str) -> bytes:
        try:
            return base64.b64decode("".join(text.rpartition("base64,")[2].split()), validate=True)
        except ValueError:
            raise s.ValidationError(_("Send the picture in base64, or upload it as a file.")) from None


class RoleSerializer(StrictSerializer):
    account = AccountField(help_text="A username.")
    role = s.ChoiceField(Role.values)


class PersonSerializer(s.Serializer[Any]):
    account = s.CharField(source="username")
    display_name = s.CharField(allow_blank=True)


class StaffSerializer(s.Serializer[Any]):
    id = s.UUIDField()
    account = s.CharField(source="account.username")
    role = s.ChoiceField(Role.values)


class JournalLineSerializer(s.Serializer[Any]):
    at = s.DateTimeField()
    actor = s.CharField(allow_null=True, help_text="Null where the server acted by itself.")
    action = s.CharField()
    text = s.CharField()
    reason = s.CharField(allow_blank=True)
    tournament = s.UUIDField(source="tournament.id", allow_null=True)
