from tongist.core.api.serializers import StrictCharField, StrictSerializer
from tournaments.services.journal import MAX_REASON_LENGTH


class EmptySerializer(StrictSerializer):
    pass


class ReasonSerializer(StrictSerializer):
    reason = StrictCharField(
        required=False, allow_blank=True, max_length=MAX_REASON_LENGTH, help_text="For the journal."
    )


class NeededReasonSerializer(StrictSerializer):
    reason = StrictCharField(max_length=MAX_REASON_LENGTH, help_text="For the journal.")
