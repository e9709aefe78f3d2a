from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='SiteControls',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('notice', models.CharField(blank=True, max_length=300, verbose_name='notice on every page')),
                ('registration_closed', models.BooleanField(default=False, verbose_name='registration is closed')),
                ('matches_paused', models.BooleanField(default=False, verbose_name='new matches are paused')),
                ('calm_until', models.DateTimeField(blank=True, null=True, verbose_name='flood pause until')),
            ],
            options={
                'verbose_name': 'site controls',
                'verbose_name_plural': 'site controls',
            },
        ),
    ]
