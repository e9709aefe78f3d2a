from django.db import migrations, models

from games.push import keys


def assume_the_current_key(apps, schema_editor):
    """Where that is wrong, the browser's own copy of the key still turns the switch off."""
    subscriptions = apps.get_model("push", "Subscription").objects
    subscriptions.using(schema_editor.connection.alias).update(site_key=keys.public_key())


class Migration(migrations.Migration):
    dependencies = [("push", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="subscription",
            name="site_key",
            field=models.CharField(default="", max_length=88),
            preserve_default=False,
        ),
        migrations.RunPython(assume_the_current_key, migrations.RunPython.noop),
    ]
