"""The parameters with which a long list opens on the page that holds somebody."""

from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from tongist.accounts.api.authentication import account_of
from tongist.core.api.pagination import query_flag, query_integer, query_name
from tongist.core.finding import Sought
from tongist.core.problems import Invalid

FINDING = [
    OpenApiParameter(
        "find",
        str,
        description="Send the page that holds this name. The answer gains `found`: the row's `index` in "
        "`results`, its `offset` in the list, `match` and `matches`. It is null if nobody matches.",
    ),
    OpenApiParameter("me", bool, description="As `find`, for the caller."),
    OpenApiParameter("match", int, description="Which of several matches, counted from 1."),
]


def sought_by(request: Request) -> Sought | None:
    name, me = query_name(request, "find"), query_flag(request, "me")
    match = query_integer(request, "match", 1, minimum=1)
    if not name and not me:
        return None
    if name and me:
        raise Invalid("find", _("Send find or me, and not both."))
    return Sought(name, account_of(request).id if me else None, match)
