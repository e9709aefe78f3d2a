import accounts.models.user
import accounts.names
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('auth', '0012_alter_user_first_name_max_length'),
    ]

    operations = [
        migrations.CreateModel(
            name='BlockedWord',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('word', models.CharField(max_length=50, unique=True, verbose_name='word')),
                ('anywhere', models.BooleanField(default=False, help_text='Leave this off for short words, which innocent words often contain.', verbose_name='also inside other words')),
            ],
            options={
                'verbose_name': 'blocked word',
                'verbose_name_plural': 'blocked words',
            },
        ),
        migrations.CreateModel(
            name='User',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('is_superuser', models.BooleanField(default=False, help_text='Designates that this user has all permissions without explicitly assigning them.', verbose_name='superuser status')),
                ('username', models.CharField(max_length=64, unique=True, validators=[accounts.names.validate_shape], verbose_name='name')),
                ('name_key', models.CharField(blank=True, editable=False, max_length=64, null=True, unique=True)),
                ('guest_name', models.CharField(blank=True, max_length=20, verbose_name='guest name')),
                ('kind', models.CharField(choices=[('registered', 'Registered'), ('guest', 'Guest'), ('deleted', 'Deleted')], default='registered', max_length=10, verbose_name='kind')),
                ('is_staff', models.BooleanField(default=False, verbose_name='moderator')),
                ('is_active', models.BooleanField(default=True, verbose_name='active')),
                ('date_joined', models.DateTimeField(default=django.utils.timezone.now, verbose_name='joined')),
                ('recovery_hash', models.CharField(blank=True, editable=False, max_length=64)),
                ('avatar', models.CharField(choices=[('hen', 'Hen'), ('cow', 'Cow'), ('sheep', 'Sheep'), ('goat', 'Goat'), ('duck', 'Duck'), ('cat', 'Cat'), ('dog', 'Dog'), ('donkey', 'Donkey'), ('rabbit', 'Rabbit'), ('frog', 'Frog'), ('owl', 'Owl'), ('fox', 'Fox')], default=accounts.models.user.any_avatar, max_length=10, verbose_name='avatar')),
                ('language', models.CharField(default='fa', max_length=2, verbose_name='language')),
                ('theme', models.CharField(choices=[('auto', 'Like my device'), ('light', 'Light'), ('dark', 'Dark')], default='auto', max_length=5, verbose_name='theme')),
                ('sound', models.BooleanField(default=True, verbose_name='sound')),
                ('chat', models.CharField(choices=[('off', 'No chat'), ('safe', 'Ready-made phrases, and typed messages at private tables'), ('all', 'Typed messages at public tables too')], default='safe', max_length=4, verbose_name='chat')),
                ('access_version', models.PositiveIntegerField(default=0, editable=False)),
                ('access_changed_at', models.DateTimeField(db_index=True, editable=False, null=True)),
                ('session_epoch', models.PositiveIntegerField(default=0, editable=False)),
                ('groups', models.ManyToManyField(blank=True, help_text='The groups this user belongs to. A user will get all permissions granted to each of their groups.', related_name='user_set', related_query_name='user', to='auth.group', verbose_name='groups')),
                ('user_permissions', models.ManyToManyField(blank=True, help_text='Specific permissions for this user.', related_name='user_set', related_query_name='user', to='auth.permission', verbose_name='user permissions')),
            ],
            options={
                'verbose_name': 'player',
                'verbose_name_plural': 'players',
            },
        ),
        migrations.CreateModel(
            name='Block',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('blocked', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='blocked_by', to=settings.AUTH_USER_MODEL)),
                ('blocker', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='blocks', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.UniqueConstraint(models.F('blocker'), models.F('blocked'), name='one_block_a_pair')],
            },
        ),
        migrations.CreateModel(
            name='Sanction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('warning', 'Warning'), ('mute', 'Mute'), ('rename', 'New name required'), ('ban', 'Ban')], max_length=10, verbose_name='kind')),
                ('reason', models.CharField(max_length=500, verbose_name='reason')),
                ('former_name', models.CharField(blank=True, max_length=64)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='from')),
                ('expires_at', models.DateTimeField(blank=True, null=True, verbose_name='until')),
                ('lifted_at', models.DateTimeField(blank=True, null=True, verbose_name='lifted')),
                ('read', models.BooleanField(default=False)),
                ('issued_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('original', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='copies', to='accounts.sanction')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='sanctions', to=settings.AUTH_USER_MODEL, verbose_name='player')),
            ],
            options={
                'verbose_name': 'sanction',
                'verbose_name_plural': 'sanctions',
                'constraints': [models.UniqueConstraint(models.F('user'), models.F('original'), name='one_copy_a_player')],
            },
        ),
    ]
