from django.db import migrations


class Migration(migrations.Migration):
    """Renames the model only. Its table keeps its name."""

    # That moderation migration uses the old name.
    dependencies = [("inbox", "0001_initial"), ("moderation", "0003_tell_through_the_inbox")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameModel("Line", "Notification"),
                migrations.AlterModelTable("Notification", "inbox_line"),
            ]
        )
    ]
