from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_erasure")]

    operations = [
        migrations.AddField(
            model_name="user",
            name="confirmed_email",
            field=models.EmailField(
                blank=True,
                editable=False,
                help_text="Password resets go here.",
                max_length=254,
                verbose_name="confirmed address",
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="password_changed_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="loginlink",
            name="address",
            field=models.EmailField(
                blank=True, help_text="It was mailed here, so using it confirms this address.", max_length=254
            ),
        ),
        migrations.AddField(
            model_name="mail",
            name="address",
            field=models.EmailField(
                blank=True, help_text="If empty, the account's when it is sent.", max_length=254
            ),
        ),
        migrations.AddField(
            model_name="mail",
            name="refusals",
            field=models.PositiveSmallIntegerField(default=0),
        ),
    ]
