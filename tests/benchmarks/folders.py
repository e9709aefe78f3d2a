"""Temporary data folders. A benchmark never sees the operator's data or settings."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection


def environment(data):
    """The default set-up, but for the limits: every player here comes from one address."""
    ours = ("KHOUKI_", "DATABASE_URL", "REDIS_URL")
    return {
        **{name: value for name, value in os.environ.items() if not name.startswith(ours)},
        "DJANGO_SETTINGS_MODULE": "khouki_site.settings",
        "KHOUKI_DATA_DIR": str(data),
        "KHOUKI_LIMIT_FACTOR": "1000000",
    }


def own_environment():
    """For a server on this process's data, not on a copy."""
    return dict(os.environ)


def set_up_site(data, **variables):
    """Set Django up in this process, with a migrated database and collected static files."""
    variables = environment(data) | variables
    os.environ.clear()
    os.environ.update(variables)
    django.setup()
    from khouki_site.static_files import collect_if_stale

    collect_if_stale()
    call_command("migrate", interactive=False, verbosity=0)
    connection.close()


def temporary():
    return tempfile.TemporaryDirectory(prefix="khouki-bench-")


@contextmanager
def copy_of_data():
    database = Path(settings.DATABASES["default"]["NAME"])
    with temporary() as data:
        open_files = shutil.ignore_patterns(f"{database.name}*")
        shutil.copytree(settings.DATA_DIR, data, ignore=open_files, dirs_exist_ok=True)
        with (
            closing(sqlite3.connect(database)) as source,
            closing(sqlite3.connect(Path(data, database.name))) as copy,
        ):
            source.backup(copy)
        yield data
