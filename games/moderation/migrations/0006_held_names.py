import hashlib

import django.db.models.deletion
from django.db import migrations, models

from khouki_site.common.persian import fold


def hash_banned_names(apps, schema_editor):
    """Until now the audit log's copy of a name held it."""
    database = schema_editor.connection.alias
    HeldName = apps.get_model("moderation", "HeldName")
    entries = apps.get_model("moderation", "AuditEntry").objects.using(database)
    bans = entries.filter(action__in=["ban", "follow"], sanction__kind="ban")
    HeldName.objects.using(database).bulk_create(
        HeldName(ban_id=ban, digest=hashlib.sha256(fold(name).encode()).hexdigest())
        for ban, name in dict(bans.values_list("sanction", "player_name")).items()
    )


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_text_size"), ("moderation", "0005_teamwork")]

    operations = [
        migrations.CreateModel(
            name="HeldName",
            fields=[
                (
                    "ban",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="accounts.sanction",
                    ),
                ),
                ("digest", models.CharField(db_index=True, max_length=64)),
            ],
            options={"default_permissions": ()},
        ),
        migrations.RunPython(hash_banned_names, migrations.RunPython.noop),
    ]
