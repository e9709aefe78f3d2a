import os

from django.db import migrations


def open_a_room(apps, schema_editor):
    if os.environ.get("MIGRATION_FAILS"):
        raise ValueError("No room at the farm")
    host = apps.get_model("accounts", "User").objects.earliest("pk")
    apps.get_model("next_release", "Room").objects.create(name="The barn", host=host)


class Migration(migrations.Migration):
    dependencies = [("next_release", "0001_initial")]

    operations = [migrations.RunPython(open_a_room)]
