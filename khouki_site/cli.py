import os
import sys
from importlib import import_module
from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    if sys.argv[1:] in (["--version"], ["version"]):  # Django would print its own version.
        print(version("khouki"))
        return
    os.umask(0o077)  # Files must be private: databases and backups hold sessions and deck seeds.
    try:
        import_module(os.environ.setdefault("DJANGO_SETTINGS_MODULE", "khouki_site.settings"))
    except ImproperlyConfigured as error:
        sys.exit(f"Khouki cannot start: {error}")
    execute_from_command_line()
