from django.db import migrations
from django.db.models import F, OuterRef, Subquery


def keep_addresses(apps, schema_editor):  # type: ignore[no-untyped-def]
    """An address that got resets goes on getting them, and a link that waits in the outbox goes only there."""
    database = schema_editor.connection.alias
    users = apps.get_model("accounts", "User").objects.using(database)
    users.exclude(email="").update(confirmed_email=F("email"))
    waiting = apps.get_model("accounts", "Mail").objects.using(database).exclude(due_at=None)
    address = Subquery(users.filter(id=OuterRef("user")).order_by().values("email"))
    waiting.filter(kind__in=["password_reset", "account"]).update(address=address)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_confirmed_addresses")]

    operations = [migrations.RunPython(keep_addresses, migrations.RunPython.noop)]
