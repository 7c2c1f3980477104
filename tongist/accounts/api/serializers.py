from typing import Any

from rest_framework import serializers

from tongist.accounts.models import Token, User
from tongist.accounts.names import MAX_USERNAME_LENGTH
from tongist.core.api.serializers import StrictBooleanField, StrictCharField, StrictSerializer

MAX_PASSWORD_LENGTH = 1024


class CredentialsSerializer(StrictSerializer):
    username = StrictCharField(max_length=MAX_USERNAME_LENGTH, help_text="In any script, with no spaces.")
    password = StrictCharField(
        max_length=MAX_PASSWORD_LENGTH, trim_whitespace=False, style={"input_type": "password"}
    )


class ProfileSerializer(StrictSerializer):
    display_name = StrictCharField(max_length=150, required=False, allow_blank=True)
    email = serializers.EmailField(max_length=254, required=False, allow_blank=True)


class SignUpSerializer(CredentialsSerializer, ProfileSerializer):
    is_bot = StrictBooleanField(required=False, help_text="A program will play this account.")


class LogInSerializer(CredentialsSerializer):
    token_name = StrictCharField(max_length=100, required=False, help_text="Shown in your list of tokens.")


class NewTokenSerializer(StrictSerializer):
    name = StrictCharField(max_length=100, required=False, allow_blank=True, help_text="What it is for.")


class AccountSerializer(serializers.ModelSerializer[User]):
    class Meta:
        model = User
        fields = read_only_fields = ["id", "username", "display_name", "email", "is_organiser", "is_bot"]


class TokenSerializer(serializers.ModelSerializer[Token]):
    current = serializers.SerializerMethodField(help_text="Whether this request was sent with it.")

    class Meta:
        model = Token
        fields = read_only_fields = ["id", "name", "created_at", "current"]

    def get_current(self, token: Token) -> bool:
        return bool(token == self.context["request"].auth)


class IssuedTokenSerializer(serializers.Serializer[Any]):
    token = serializers.CharField(help_text="Shown only this once.")
    id = serializers.UUIDField(source="row.id", help_text="The token's id, by which it is revoked.")
    name = serializers.CharField(source="row.name", allow_blank=True)
    account = AccountSerializer(source="row.user")
