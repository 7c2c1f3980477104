from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("core", "0003_limits")]

    operations = [
        migrations.RenameModel("Tally", "RateCounter"),
        migrations.RenameModel("Holding", "QuotaItem"),
    ]
