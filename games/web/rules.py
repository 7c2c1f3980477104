"""The rules for a newcomer. Every figure on the page comes from the engine."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.engine import cards, rules, scoring
from games.engine.power_cards import POWER_CARDS, description_of, title_of


@require_safe
def rules_page(request: HttpRequest) -> HttpResponse:
    context = {
        "rules": rules,
        "usual": rules.Rules(),
        "scoring": scoring,
        "points": cards.POINTS,
        "power_cards": [(card, title_of(card), description_of(card)) for card in POWER_CARDS],
        "failed_challenge": scoring.FAILED_CHALLENGE_PENALTY,
    }
    return render(request, "games/rules.html", context)
