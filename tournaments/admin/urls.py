from tournaments.admin import (
    entry_actions,
    event_actions,
    leagues,
    lists,
    room,
    roster,
    round_actions,
    seasons,
    setup,
    table_actions,
)

_MODULES = (
    entry_actions,
    event_actions,
    leagues,
    lists,
    room,
    roster,
    round_actions,
    seasons,
    setup,
    table_actions,
)

urlpatterns = [pattern for module in _MODULES for pattern in module.urlpatterns]
