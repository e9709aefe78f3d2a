from django.db import migrations, models


def make_guided_matches_ordinary(apps, schema_editor):
    """A guided match was a deal against the easy bot, and counted in the record as one."""
    matches = apps.get_model("games", "Match").objects.using(schema_editor.connection.alias)
    matches.filter(origin="guided").update(origin="bot")


class Migration(migrations.Migration):

    dependencies = [
        ('games', '0013_rooms'),
    ]

    operations = [
        migrations.AddField(
            model_name='match',
            name='stage_number',
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name='match',
            name='origin',
            field=models.CharField(choices=[('table', 'Table'), ('room', 'In a room'), ('bot', 'Against a bot'), ('phone', 'On one phone'), ('quick', 'Quick match'), ('rematch', 'Rematch'), ('tournament', 'Tournament'), ('practice', 'Practice'), ('lesson', 'A lesson on the farm path'), ('challenge', 'A stage of the farm path')], default='table', max_length=10, verbose_name='origin'),
        ),
        migrations.RunPython(make_guided_matches_ordinary),
    ]
