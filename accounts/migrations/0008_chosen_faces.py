from django.db import migrations, models

KINDER = {"donkey": "rabbit", "goat": "fox", "dog": "cat", "cow": "owl", "sheep": "duck"}


def replace_insulting_faces(apps, schema_editor):
    """Guests were given any face. Choosing one raises `access_version`, so 0 proves no choice."""
    users = apps.get_model("accounts", "User").objects.using(schema_editor.connection.alias)
    guests = users.filter(kind="guest", access_version=0)
    for old, new in KINDER.items():
        guests.filter(avatar=old).update(avatar=new)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0007_bot_remarks")]

    operations = [
        migrations.AddField(
            model_name="user",
            name="chose_avatar",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.RunPython(replace_insulting_faces, migrations.RunPython.noop),
    ]
