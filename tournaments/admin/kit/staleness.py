"""What a form about a tournament carries to say when it was drawn, and how a stale one is answered."""

from typing import Any

from django.core.exceptions import BadRequest
from django.http import HttpRequest

from tournaments.services.base.freshness import Scope, Seen, Stale, digest_of, unchanged
from tournaments.services.reports import changes


def drawn_at(scope: Scope) -> Seen:
    """`tournament_for` reads the head before the page reads anything else, so no change slips in between."""
    return Seen(scope.tournament.head.seq, digest_of(scope.facts()))


def sent_with(request: HttpRequest) -> Seen:
    seq = request.POST.get("seq", "")
    try:
        return Seen(int(seq) if seq else None, request.POST.get("digest", ""))
    except ValueError:
        raise BadRequest from None


def refusal(stale: Stale) -> dict[str, Any]:
    """The context for a page that includes seen.html and stale.html, and is ready to be sent again."""
    return {"seen": stale.now, "stale": stale, "changed": changes.in_words(stale)}


def refusal_if_stale(request: HttpRequest, scope: Scope) -> dict[str, Any]:
    """For a form that can no longer be offered at all, so that the page can say why."""
    try:
        with unchanged(scope, Seen(sent_with(request).seq)):
            return {}
    except Stale as stale:
        return refusal(stale)
