from tournaments.admin import (
    audit,
    disputes,
    entry_actions,
    event_actions,
    leagues,
    lists,
    room,
    roster,
    round_actions,
    rulings,
    seasons,
    setup,
    table_actions,
)

_MODULES = (
    audit,
    disputes,
    entry_actions,
    event_actions,
    leagues,
    lists,
    room,
    roster,
    round_actions,
    rulings,
    seasons,
    setup,
    table_actions,
)

urlpatterns = [pattern for module in _MODULES for pattern in module.urlpatterns]
