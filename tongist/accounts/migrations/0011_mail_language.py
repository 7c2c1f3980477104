from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0010_language"),
    ]

    operations = [
        migrations.AddField(
            model_name="mail",
            name="language",
            field=models.CharField(db_default="en", default="en", max_length=16),
        ),
    ]
