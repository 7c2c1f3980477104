from django.db import migrations, models

import tongist.accounts.names


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0012_identities"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="mail",
            options={"verbose_name": "mail", "verbose_name_plural": "outgoing mail"},
        ),
        migrations.AlterModelOptions(
            name="token",
            options={
                "ordering": ["-created_at", "id"],
                "verbose_name": "API token",
                "verbose_name_plural": "API tokens",
            },
        ),
        migrations.AlterModelOptions(
            name="user",
            options={
                "ordering": ["username_key"],
                "verbose_name": "account",
                "verbose_name_plural": "accounts",
            },
        ),
        migrations.AlterField(
            model_name="mail",
            name="address",
            field=models.EmailField(
                blank=True,
                help_text="If empty, the account's when it is sent.",
                max_length=254,
                verbose_name="address",
            ),
        ),
        migrations.AlterField(
            model_name="mail",
            name="error",
            field=models.TextField(blank=True, verbose_name="error"),
        ),
        migrations.AlterField(
            model_name="mail",
            name="failures",
            field=models.PositiveSmallIntegerField(default=0, verbose_name="failures"),
        ),
        migrations.AlterField(
            model_name="mail",
            name="key",
            field=models.CharField(
                help_text="An account gets one message for each key.", max_length=150, verbose_name="key"
            ),
        ),
        migrations.AlterField(
            model_name="mail",
            name="kind",
            field=models.CharField(max_length=20, verbose_name="kind"),
        ),
        migrations.AlterField(
            model_name="mail",
            name="refusals",
            field=models.PositiveSmallIntegerField(default=0, verbose_name="refusals"),
        ),
        migrations.AlterField(
            model_name="mail",
            name="subject",
            field=models.TextField(verbose_name="subject"),
        ),
        migrations.AlterField(
            model_name="token",
            name="name",
            field=models.CharField(blank=True, max_length=100, verbose_name="name"),
        ),
        migrations.AlterField(
            model_name="user",
            name="display_name",
            field=models.CharField(blank=True, max_length=150, verbose_name="display name"),
        ),
        migrations.AlterField(
            model_name="user",
            name="username",
            field=models.CharField(
                help_text="In any script, with no spaces. Case does not matter.",
                max_length=150,
                unique=True,
                validators=[tongist.accounts.names.validate_username],
                verbose_name="username",
            ),
        ),
    ]
