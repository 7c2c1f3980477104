from django.apps import AppConfig
from django.db.models.signals import post_migrate


class CoreConfig(AppConfig):
    name = "tongist.core"

    def ready(self) -> None:
        from tongist.core.append_only import guard_after_migrate

        post_migrate.connect(guard_after_migrate, sender=self)
