import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0001_initial'),
        ('games', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Case',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('message', 'Offensive message'), ('name', 'Offensive name'), ('abuse', 'Abuse'), ('stalling', 'Stalling'), ('leaving', 'Leaving the match'), ('throwing', 'Losing on purpose'), ('appeal', 'Appeal')], max_length=10, verbose_name='kind')),
                ('matter', models.CharField(db_index=True, max_length=100)),
                ('subject_name', models.CharField(max_length=64)),
                ('search_key', models.TextField()),
                ('reporters', models.PositiveIntegerField(default=1)),
                ('opened_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('decided_at', models.DateTimeField(blank=True, db_index=True, null=True)),
                ('verdict', models.TextField(blank=True)),
                ('decided_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('match', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='games.match')),
                ('sanction', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='cases', to='accounts.sanction')),
                ('subject', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='cases', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'verbose_name': 'case',
                'verbose_name_plural': 'cases',
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='AuditEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('action', models.CharField(choices=[('dismiss', 'Dismiss the report'), ('warn', 'Warning'), ('mute', 'Mute'), ('rename', 'New name required'), ('ban', 'Ban'), ('hide', 'Hide the reported messages'), ('hide_recent', 'Hide all recent messages'), ('end_match', 'End the match'), ('annul', 'Annul the rated result'), ('lift', 'Lift the sanction'), ('uphold', 'Turn down the appeal'), ('appoint', 'Appoint as moderator'), ('relieve', 'Remove as moderator'), ('factor_off', 'Turn off the second factor'), ('factor_on', 'Turn on the second factor'), ('report', 'New report'), ('appeal', 'Appeal'), ('follow', 'A sanction followed its browser'), ('new_name', 'New name chosen'), ('add_word', 'Add a blocked word'), ('remove_word', 'Remove a blocked word'), ('pause', 'Start the flood pause'), ('resume', 'End the flood pause'), ('controls', 'Change the site controls')], max_length=12, verbose_name='action')),
                ('actor_name', models.CharField(blank=True, max_length=64)),
                ('player_name', models.CharField(blank=True, max_length=64)),
                ('reason', models.TextField(blank=True)),
                ('search_key', models.TextField()),
                ('actor', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('match', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='games.match')),
                ('player', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('sanction', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='entries', to='accounts.sanction')),
                ('case', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='entries', to='moderation.case')),
            ],
            options={
                'verbose_name': 'audit log',
                'verbose_name_plural': 'audit log',
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Report',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('reporter_name', models.CharField(max_length=64)),
                ('note', models.CharField(blank=True, max_length=500)),
                ('message_number', models.PositiveBigIntegerField(default=0)),
                ('conversation', models.JSONField(default=list)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('told', models.BooleanField(default=False)),
                ('case', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reports', to='moderation.case')),
                ('reporter', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='reports', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['pk'],
                'default_permissions': (),
            },
        ),
        migrations.AddConstraint(
            model_name='case',
            constraint=models.UniqueConstraint(models.F('matter'), condition=models.Q(('decided_at', None)), name='one_open_case_a_matter'),
        ),
        migrations.AddConstraint(
            model_name='case',
            constraint=models.UniqueConstraint(models.F('sanction'), condition=models.Q(('kind', 'appeal')), name='one_appeal_a_sanction'),
        ),
        migrations.AddConstraint(
            model_name='report',
            constraint=models.UniqueConstraint(models.F('case'), models.F('reporter'), models.F('message_number'), name='one_say_a_case'),
        ),
    ]
