from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps


class TournamentsConfig(AppConfig):
    name = "tournaments"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from games.access import register_hosts
        from games.signals import game_ended
        from tongist.accounts.services import erasure, export, notices
        from tongist.accounts.signals import renamed
        from tongist.core.db import waits
        from tournaments import metrics
        from tournaments.access import TournamentHosts
        from tournaments.models import AuditRun, Webhook
        from tournaments.services.base import keeping, kept_standings
        from tournaments.services.entries.entries import follow_name
        from tournaments.services.leagues import season_tables
        from tournaments.services.notify import turns
        from tournaments.services.play.progress import on_game_ended
        from tournaments.services.privacy import account_erasure, account_export
        from tournaments.services.reports import brackets, kept_fixtures

        register_hosts(TournamentHosts())
        game_ended.connect(on_game_ended)
        renamed.connect(follow_name)
        keeping.register(kept_standings.KEEPER, brackets.KEEPER, season_tables.KEEPER)
        keeping.register(kept_fixtures.KEEPER)
        notices.register_check("turn", turns.still_holds)
        metrics.register()
        waits.register(AuditRun, "heard_at")
        waits.register(Webhook, "busy_until")
        waits.register(Webhook, "retry_at", along_with=("failing_since",))
        erasure.register(account_erasure.PART)
        export.register(*account_export.SECTIONS)


class DeskConfig(admin_apps.AdminConfig):
    default = False
    default_site = "tournaments.admin.site.Desk"
