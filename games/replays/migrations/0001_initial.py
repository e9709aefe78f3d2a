import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('games', '0014_farm_path'),
    ]

    operations = [
        migrations.CreateModel(
            name='Candidate',
            fields=[
                ('match', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='candidate', serialize=False, to='games.match')),
                ('ended_at', models.DateTimeField()),
                ('margin', models.PositiveSmallIntegerField()),
                ('lead_changes', models.PositiveSmallIntegerField()),
                ('comeback', models.PositiveSmallIntegerField()),
                ('strength', models.IntegerField()),
            ],
            options={
                'default_permissions': (),
                'indexes': [models.Index(fields=['margin', '-lead_changes', '-ended_at'], name='closest_first'), models.Index(fields=['-comeback', '-ended_at'], name='biggest_comeback_first'), models.Index(fields=['-strength', '-ended_at'], name='strongest_first')],
            },
        ),
    ]
