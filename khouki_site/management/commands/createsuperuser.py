from typing import Any

from django.contrib.auth.management.commands import createsuperuser
from django.db import connection
from django.utils import translation

from khouki_site.operations import backups, schema, starting


class Command(createsuperuser.Command):
    help = "Make an administrator from a name and a password."
    # This command may run before the first `serve`, so it skips the checks and migrates by itself.
    requires_system_checks = []
    requires_migrations_checks = False
    username_is_unique = True  # Django's own check misses the partial unique index on usernames.

    def handle(self, *args: Any, **options: Any) -> None:
        starting.ensure_database_answers()
        if not (backups.has_data() and schema.is_migrated(connection)):
            starting.migrate(self.stdout.write)
        with translation.override("en"):  # Use English, because terminals garble Persian text.
            super().handle(*args, **options)
