from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('accounts', '0006_theme_labels'),
    ]

    operations = [
        migrations.AddField(
            model_name='user',
            name='bot_remarks',
            field=models.BooleanField(db_default=True, default=True, verbose_name='Talking bots'),
        ),
    ]
