from django.apps import AppConfig


class GamesConfig(AppConfig):
    name = "games"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from games import metrics
        from games.services import account_erasure, account_export
        from tongist.accounts.services import erasure, export

        metrics.register()
        erasure.register(account_erasure.PART)
        export.register(*account_export.SECTIONS)
