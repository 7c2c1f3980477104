from django.apps import AppConfig
from django.utils.translation import gettext, gettext_lazy, ngettext, pgettext


class GamesConfig(AppConfig):
    name = "games"
    verbose_name = gettext_lazy("Games")
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from games import metrics, translation
        from games.models import Game
        from games.services import account_erasure, account_export
        from tongist.accounts.services import erasure, export
        from tongist.core import languages, wording
        from tongist.core.db import waits

        translation.install(
            translation.Translator(gettext, ngettext, pgettext, wording.number, languages.english)
        )
        metrics.register()
        waits.register(Game, "retry_at")
        waits.register(Game, "house_due_at")
        erasure.register(account_erasure.PART)
        export.register(*account_export.SECTIONS)
