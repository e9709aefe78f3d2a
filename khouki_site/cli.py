"""The `khouki` command."""

import os
import sys
from importlib import import_module

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    try:
        import_module(os.environ.setdefault("DJANGO_SETTINGS_MODULE", "khouki_site.settings"))
    except ImproperlyConfigured as error:
        sys.exit(f"Khouki cannot start: {error}")
    execute_from_command_line()
