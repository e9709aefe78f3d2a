from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]

    operations = [
        migrations.CreateModel(
            "Room",
            [
                ("name", models.CharField(max_length=20, primary_key=True)),
                ("host", models.ForeignKey("accounts.User", models.CASCADE)),
            ],
        )
    ]
