from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ("games", "0008_met_enough"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="extra_moves",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
    ]
