import django.db.models.deletion
import django.utils.timezone
import games.models.match
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Match',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('code', models.CharField(default=games.models.match.new_code, max_length=12, unique=True, verbose_name='code')),
                ('state', models.CharField(choices=[('waiting', 'Waiting for players'), ('playing', 'In progress'), ('finished', 'Finished'), ('closed', 'Closed before the deal')], default='waiting', max_length=10, verbose_name='state')),
                ('origin', models.CharField(choices=[('table', 'Table'), ('bot', 'Against a bot'), ('guided', 'Guided match'), ('quick', 'Quick match'), ('rematch', 'Rematch')], default='table', max_length=10, verbose_name='origin')),
                ('ruleset', models.CharField(default='classic', max_length=20)),
                ('size', models.PositiveSmallIntegerField(verbose_name='seats')),
                ('public', models.BooleanField(default=False, verbose_name='public')),
                ('rated', models.BooleanField(default=False, verbose_name='rated')),
                ('clock', models.PositiveIntegerField(blank=True, null=True, verbose_name='seconds a move')),
                ('first', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('seed_hash', models.CharField(blank=True, max_length=64)),
                ('move_count', models.PositiveIntegerField(default=0, verbose_name='moves')),
                ('end_reason', models.CharField(blank=True, choices=[('won', 'Won'), ('left', 'A player left'), ('abandoned', 'Abandoned'), ('move_limit', 'Move limit reached'), ('moderator', 'Ended by a moderator')], max_length=10, verbose_name='ending')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='opened')),
                ('started_at', models.DateTimeField(blank=True, null=True, verbose_name='started')),
                ('ended_at', models.DateTimeField(blank=True, null=True, verbose_name='ended')),
                ('turn_started_at', models.DateTimeField(blank=True, null=True)),
                ('deadline', models.DateTimeField(blank=True, null=True)),
                ('version', models.PositiveIntegerField(default=0)),
                ('chat_version', models.PositiveIntegerField(default=0)),
                ('presence_version', models.PositiveIntegerField(default=0)),
                ('changed_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('host', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('previous', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='rematch', to='games.match')),
            ],
            options={
                'verbose_name': 'match',
                'verbose_name_plural': 'matches',
            },
        ),
        migrations.CreateModel(
            name='Pulse',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField()),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Worker',
            fields=[
                ('name', models.CharField(max_length=32, primary_key=True, serialize=False)),
                ('seen_at', models.DateTimeField()),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Seed',
            fields=[
                ('match', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='games.match')),
                ('secret', models.BinaryField(max_length=32)),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='ChatMessage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('phrase', models.CharField(blank=True, max_length=12)),
                ('text', models.CharField(blank=True, max_length=200, verbose_name='text')),
                ('hidden', models.BooleanField(default=False, verbose_name='hidden')),
                ('at', models.DateTimeField(db_index=True, default=django.utils.timezone.now, verbose_name='time')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='chat_messages', to=settings.AUTH_USER_MODEL)),
                ('match', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='messages', to='games.match')),
            ],
            options={
                'verbose_name': 'message',
                'verbose_name_plural': 'messages',
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='MatchEvent',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('left', 'Left'), ('returned', 'Returned'), ('removed', 'Removed'), ('handed_over', 'Seat Handed Over'), ('ended', 'Ended')], max_length=12)),
                ('seat', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('detail', models.CharField(blank=True, max_length=10)),
                ('excused', models.BooleanField(default=False)),
                ('after_move', models.PositiveSmallIntegerField()),
                ('at', models.DateTimeField(db_index=True)),
                ('match', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='events', to='games.match')),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['pk'],
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Rating',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('pool', models.CharField(default='classic', max_length=20)),
                ('mu', models.FloatField(default=25.0)),
                ('sigma', models.FloatField(default=8.333333333333334)),
                ('points', models.IntegerField(default=1500)),
                ('matches', models.PositiveIntegerField(default=0)),
                ('wins', models.PositiveIntegerField(default=0)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='ratings', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='RatingEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('result', 'Result'), ('annulment', 'Annulment')], default='result', max_length=10)),
                ('pool', models.CharField(default='classic', max_length=20)),
                ('places', models.JSONField()),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('match', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='rating_entries', to='games.match')),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='RatingChange',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('mu_gain', models.FloatField()),
                ('gain', models.IntegerField()),
                ('points', models.IntegerField()),
                ('provisional', models.BooleanField()),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rating_changes', to=settings.AUTH_USER_MODEL)),
                ('entry', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='changes', to='games.ratingentry')),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Seat',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('index', models.PositiveSmallIntegerField()),
                ('bot', models.CharField(blank=True, choices=[('easy', 'Bot Fluffy'), ('normal', 'Bot Hazel'), ('expert', 'Bot Maestro')], max_length=10)),
                ('bot_number', models.PositiveSmallIntegerField(default=1)),
                ('youngest', models.BooleanField(default=False)),
                ('earlier_wins', models.PositiveIntegerField(default=0)),
                ('timeouts', models.PositiveSmallIntegerField(default=0)),
                ('timeouts_in_a_row', models.PositiveSmallIntegerField(default=0)),
                ('hurried_moves', models.PositiveSmallIntegerField(default=0)),
                ('left_at', models.DateTimeField(blank=True, null=True)),
                ('departure', models.CharField(blank=True, choices=[('resigned', 'Resigned'), ('clock', 'Ran out of time'), ('removed', 'Banned or deleted')], max_length=10)),
                ('place', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('match', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='seats', to='games.match')),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='seats', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['index'],
            },
        ),
        migrations.CreateModel(
            name='SeatRequest',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('refused', models.BooleanField(default=False)),
                ('seat', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='requests', to='games.seat')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='StoredMove',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveSmallIntegerField()),
                ('seat', models.PositiveSmallIntegerField()),
                ('move', models.JSONField()),
                ('by', models.CharField(blank=True, choices=[('clock', 'Clock'), ('bot', 'Bot')], max_length=5)),
                ('at', models.DateTimeField()),
                ('match', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='moves', to='games.match')),
            ],
            options={
                'ordering': ['number'],
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Ticket',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('size', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('points', models.IntegerField()),
                ('created_at', models.DateTimeField()),
                ('seen_at', models.DateTimeField(blank=True, null=True)),
                ('paired_at', models.DateTimeField(blank=True, null=True)),
                ('match', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='games.match')),
                ('user', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='ticket', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='WeeklyScore',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('pool', models.CharField(default='classic', max_length=20)),
                ('week', models.DateField()),
                ('gain', models.IntegerField(default=0)),
                ('matches', models.PositiveIntegerField(default=0)),
                ('wins', models.PositiveIntegerField(default=0)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='weekly_scores', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Presence',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('count', models.PositiveIntegerField(default=1)),
                ('match', models.ForeignKey(db_constraint=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='presences', to='games.match')),
                ('user', models.ForeignKey(db_constraint=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('worker', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='games.worker')),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='StoredReview',
            fields=[
                ('match', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='games.match')),
                ('state', models.CharField(choices=[('waiting', 'Waiting'), ('working', 'Working'), ('done', 'Done'), ('failed', 'Failed')], default='waiting', max_length=7)),
                ('result', models.JSONField(blank=True, null=True)),
                ('asked_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('touched_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                'default_permissions': (),
                'indexes': [models.Index(fields=['state', 'asked_at'], name='review_queue')],
                'constraints': [models.UniqueConstraint(condition=models.Q(('state', 'working')), fields=('state',), name='one_review_at_a_time')],
            },
        ),
        migrations.AddIndex(
            model_name='match',
            index=models.Index(condition=models.Q(('deadline__isnull', False)), fields=['deadline'], name='match_due'),
        ),
        migrations.AddIndex(
            model_name='match',
            index=models.Index(fields=['state', 'public', '-ended_at', '-id'], name='match_lists'),
        ),
        migrations.AddIndex(
            model_name='match',
            index=models.Index(fields=['state', 'public', 'size', '-ended_at', '-id'], name='match_lists_by_size'),
        ),
        migrations.AddIndex(
            model_name='rating',
            index=models.Index(fields=['pool', '-points'], name='rating_board'),
        ),
        migrations.AddConstraint(
            model_name='rating',
            constraint=models.UniqueConstraint(models.F('user'), models.F('pool'), name='one_rating_a_pool'),
        ),
        migrations.AddConstraint(
            model_name='ratingentry',
            constraint=models.UniqueConstraint(models.F('match'), models.F('kind'), name='one_entry_a_kind'),
        ),
        migrations.AddConstraint(
            model_name='seat',
            constraint=models.UniqueConstraint(models.F('match'), models.F('index'), name='one_player_a_seat'),
        ),
        migrations.AddConstraint(
            model_name='seat',
            constraint=models.UniqueConstraint(models.F('match'), models.F('user'), name='one_seat_a_player'),
        ),
        migrations.AddConstraint(
            model_name='seat',
            constraint=models.CheckConstraint(condition=models.Q(('user__isnull', True), ('bot', ''), _connector='XOR'), name='a_person_or_a_bot'),
        ),
        migrations.AddConstraint(
            model_name='seatrequest',
            constraint=models.UniqueConstraint(models.F('seat'), models.F('user'), name='one_request_a_seat'),
        ),
        migrations.AddConstraint(
            model_name='storedmove',
            constraint=models.UniqueConstraint(models.F('match'), models.F('number'), name='one_move_a_number'),
        ),
        migrations.AddIndex(
            model_name='weeklyscore',
            index=models.Index(fields=['pool', 'week', '-gain'], name='weekly_board'),
        ),
        migrations.AddConstraint(
            model_name='weeklyscore',
            constraint=models.UniqueConstraint(models.F('user'), models.F('pool'), models.F('week'), name='one_score_a_week'),
        ),
    ]
