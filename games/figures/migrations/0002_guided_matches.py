from django.db import migrations


def count_guided_matches_as_bot_matches(apps, schema_editor):
    days = apps.get_model("figures", "Day").objects.using(schema_editor.connection.alias)
    for day in days.filter(dealt__has_key="guided"):
        day.dealt["bot"] = day.dealt.get("bot", 0) + day.dealt.pop("guided")
        day.save(update_fields=["dealt"])


class Migration(migrations.Migration):
    dependencies = [("figures", "0001_initial")]

    operations = [migrations.RunPython(count_guided_matches_as_bot_matches)]
