"""Fields that read accounts, rows, times and points."""

from collections.abc import Callable, Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from tongist.accounts.services import find_accounts
from tongist.core.api.serializers import StrictCharField
from tongist.core.problems import Invalid
from tournaments.formats.registry import FORMATS
from tournaments.models import League
from tournaments.services.play.propagation import LaterTables


class AccountField(StrictCharField):
    """A username, read as its account."""

    def run_validation(self, data: Any = s.empty) -> Any:
        name = super().run_validation(data)
        try:
            return name and find_accounts([name], "")[0]
        except Invalid as unknown:
            raise s.ValidationError(unknown.reason) from None


class RowField(s.UUIDField):
    """An id, read as one of the rows that `among` gives for the serializer's context."""

    def __init__(self, among: Callable[[Mapping[str, Any]], QuerySet[Any]], **options: Any) -> None:
        super().__init__(**options)
        self.among = among

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, str):
            self.fail("invalid")
        rows = self.among(self.context)
        row = rows.filter(id=super().to_internal_value(data.strip())).first()
        if row is None:
            thing = _("league") if rows.model is League else rows.model._meta.verbose_name
            raise s.ValidationError(_("There is no {thing} with this id here.").format(thing=thing))
        return row


class FormatField(s.ChoiceField):
    def __init__(self) -> None:
        super().__init__(list(FORMATS))


def entry_field() -> RowField:
    return RowField(lambda context: context["subject"].tournament.entries.all(), help_text="An entry's id.")


def later_tables_field() -> s.ChoiceField:
    return s.ChoiceField(
        [choice.value for choice in LaterTables],
        required=False,
        allow_null=True,
        help_text="Needed if the correction changes who should have sat at tables that have started.",
    )


@extend_schema_field(str)
class LocalTimeField(s.DateTimeField):
    """A time with no offset stays naive, for the services to read in the league's zone."""

    def __init__(self, hint: str = "", **options: Any) -> None:
        text = f"{hint} As in `2030-03-24T23:55`. With no offset, it is read in the league's time zone."
        super().__init__(allow_null=True, help_text=text.strip(), **options)

    def enforce_timezone(self, value: datetime) -> datetime:
        return value


class NumberField(s.FloatField):
    """A JSON number, read as the decimal that was written. A whole one is written with no fraction."""

    default_error_messages = {"invalid": gettext_lazy("Send a number, without quotes.")}

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, bool) or not isinstance(data, int | float):
            self.fail("invalid")
        return Decimal(str(data))

    def to_representation(self, value: Any) -> Any:
        number = float(value)
        return int(number) if number.is_integer() else number
