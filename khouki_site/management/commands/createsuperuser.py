from typing import Any

from django.contrib.auth.management.commands import createsuperuser
from django.db import connection
from django.utils import translation

from khouki_site.operations import backups, schema, starting


class Command(createsuperuser.Command):
    help = "Make an administrator from a name and a password."
    # This may run before the first `serve`, so it migrates the database itself.
    requires_system_checks = []
    requires_migrations_checks = False
    username_is_unique = True  # Django does not see the partial index that makes it so.

    def handle(self, *args: Any, **options: Any) -> None:
        starting.ensure_database_answers()
        if not (backups.has_data() and schema.is_migrated(connection)):
            starting.migrate(self.stdout.write)
        with translation.override("en"):  # Like every command: terminals scramble Persian.
            super().handle(*args, **options)
