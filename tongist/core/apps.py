from celery.signals import worker_init
from django.apps import AppConfig
from django.conf import settings
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate


class CoreConfig(AppConfig):
    name = "tongist.core"

    def ready(self) -> None:
        from tongist.core.background import leave_lost_tasks_to_the_sweeps
        from tongist.core.db.append_only import guard_after_migrate
        from tongist.core.db.preparation import require_utf8
        from tongist.core.keys.shared_keys import agree_before_working

        connection_created.connect(require_utf8)
        post_migrate.connect(guard_after_migrate, sender=self)
        if not settings.EMBEDDED:
            worker_init.connect(agree_before_working)
            worker_init.connect(leave_lost_tasks_to_the_sweeps)
