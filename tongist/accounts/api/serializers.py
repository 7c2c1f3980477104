from typing import Any

from rest_framework import serializers

from tongist.accounts.models import MAIL_SWITCHES, Token, User
from tongist.accounts.names import MAX_USERNAME_LENGTH
from tongist.accounts.services.tokens import MAX_PASSWORD_LENGTH, MOST_TOKENS
from tongist.core.api.serializers import StrictBooleanField, StrictCharField, StrictSerializer


def _password() -> StrictCharField:
    return StrictCharField(
        max_length=MAX_PASSWORD_LENGTH, trim_whitespace=False, style={"input_type": "password"}
    )


def _keep_tokens() -> serializers.ListField:
    return serializers.ListField(
        child=StrictCharField(max_length=100),
        max_length=MOST_TOKENS,
        required=False,
        help_text="The ids or names of the tokens that are not to be revoked.",
    )


def _keep_single_log_in() -> StrictBooleanField:
    return StrictBooleanField(
        required=False,
        help_text="Whether its link to the OpenID provider stays. By default, only if that made the account.",
    )


class CredentialsSerializer(StrictSerializer):
    username = StrictCharField(
        max_length=MAX_USERNAME_LENGTH, help_text="In any script, with no spaces. Everyone can see it."
    )
    password = _password()


class ProfileSerializer(StrictSerializer):
    display_name = StrictCharField(max_length=150, required=False, allow_blank=True)
    email = serializers.EmailField(max_length=254, required=False, allow_blank=True)


class AccountChangeSerializer(ProfileSerializer):
    mail_tables = StrictBooleanField(required=False, help_text="Be told of your table in each round.")
    mail_reminders = StrictBooleanField(required=False, help_text="Be reminded before a game starts.")
    mail_turns = StrictBooleanField(required=False, help_text="Be told of your turn in a slow game.")
    mail_announcements = StrictBooleanField(required=False, help_text="Be sent organisers' announcements.")
    mail_attention = StrictBooleanField(required=False, help_text="As staff, be told daily what needs you.")
    time_zone = StrictCharField(
        max_length=64,
        required=False,
        allow_blank=True,
        allow_null=True,
        help_text="Such as `Europe/Berlin`, for pages and mail. Empty or null for none.",
    )
    language = StrictCharField(
        max_length=64,
        required=False,
        allow_blank=True,
        allow_null=True,
        help_text="Such as `es`, for pages, mail and this API's sentences. Empty or null for none.",
    )

    def validate_time_zone(self, name: str | None) -> str:
        return name or ""

    def validate_language(self, code: str | None) -> str:
        return code or ""


class ResetRequestSerializer(StrictSerializer):
    account = StrictCharField(max_length=254, help_text="An e-mail address or a username.")


class PasswordSerializer(StrictSerializer):
    password = _password()


class KeyAndPasswordSerializer(StrictSerializer):
    key = StrictCharField(max_length=200, help_text="What follows `key=` in the link.")
    password = _password()


class NewPasswordSerializer(KeyAndPasswordSerializer):
    keep_tokens = _keep_tokens()
    keep_single_log_in = _keep_single_log_in()


class PasswordChangeSerializer(StrictSerializer):
    old_password = _password()
    password = _password()
    keep_tokens = _keep_tokens()
    keep_single_log_in = _keep_single_log_in()


class SignUpSerializer(CredentialsSerializer, ProfileSerializer):
    is_bot = StrictBooleanField(required=False, help_text="A program will play this account.")


class LogInSerializer(CredentialsSerializer):
    username = StrictCharField(max_length=254, help_text="Or the account's e-mail address.")
    token_name = StrictCharField(max_length=100, required=False, help_text="Shown in your list of tokens.")


class NewTokenSerializer(StrictSerializer):
    name = StrictCharField(max_length=100, required=False, allow_blank=True, help_text="What it is for.")


class AccountSerializer(serializers.ModelSerializer[User]):
    email = serializers.CharField(read_only=True, help_text="The last one given. Empty if there is none.")
    confirmed_email = serializers.CharField(
        read_only=True, help_text="Where password resets go. While `email` differs, that one is pending."
    )
    time_zone = serializers.CharField(
        read_only=True,
        help_text="Empty if there is none: pages then follow the browser, and mail the league.",
    )
    language = serializers.CharField(
        read_only=True,
        help_text="Empty if there is none: pages and mail then follow the browser, and the API is English.",
    )

    class Meta:
        model = User
        fields = read_only_fields = [
            "id",
            "username",
            "display_name",
            "email",
            "confirmed_email",
            "is_organiser",
            "is_bot",
            "time_zone",
            "language",
            *MAIL_SWITCHES.values(),
        ]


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
