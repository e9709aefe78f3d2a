from django.db import migrations, models

import accounts.models.references


def use_the_ids(apps, schema_editor):
    """The cookies and links that exist already hold these rows' ids."""
    for name in ("User", "Sanction"):
        rows = apps.get_model("accounts", name).objects.using(schema_editor.connection.alias)
        rows.update(reference=models.F("pk"))


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_text_size")]

    operations = [
        *(
            migrations.AddField(
                model_name=name,
                name="reference",
                field=models.BigIntegerField(
                    db_index=True, default=accounts.models.references.new_reference, editable=False
                ),
            )
            for name in ("user", "sanction")
        ),
        migrations.RunPython(use_the_ids, migrations.RunPython.noop),
    ]
