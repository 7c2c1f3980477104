from django.apps import AppConfig


class GamesConfig(AppConfig):
    name = "games"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from games import metrics
        from games.models import Game
        from games.services import account_erasure, account_export
        from tongist.accounts.services import erasure, export
        from tongist.core.db import waits

        metrics.register()
        waits.register(Game, "retry_at")
        waits.register(Game, "house_due_at")
        erasure.register(account_erasure.PART)
        export.register(*account_export.SECTIONS)
