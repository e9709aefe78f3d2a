from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0010_index_started_at")]

    # Only Python's defaults change, so SQLite need not copy the table.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    model_name="seat",
                    name="avatar",
                    field=models.CharField(blank=True, db_default="", default="", max_length=10),
                ),
                migrations.AlterField(
                    model_name="seat",
                    name="given_name",
                    field=models.CharField(blank=True, db_default="", default="", max_length=20),
                ),
            ]
        ),
    ]
