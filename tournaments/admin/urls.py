from tournaments.admin.disputes import disputes, rulings
from tournaments.admin.leagues import audit, fair_play, leagues, lists, seasons, webhooks
from tournaments.admin.room import (
    absences,
    entry_actions,
    offers,
    printing,
    report_actions,
    roster,
    round_actions,
    table_actions,
    tabs,
    tournament_actions,
)
from tournaments.admin.setup import copies, setup

_MODULES = (
    absences,
    audit,
    copies,
    disputes,
    entry_actions,
    fair_play,
    tournament_actions,
    leagues,
    lists,
    tabs,
    printing,
    offers,
    roster,
    report_actions,
    round_actions,
    rulings,
    seasons,
    setup,
    table_actions,
    webhooks,
)

urlpatterns = [pattern for module in _MODULES for pattern in module.urlpatterns]
