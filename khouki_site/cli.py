"""The `khouki` command."""

import os
import sys
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

SETTINGS_FILE = Path("/etc/khouki.env")


def main() -> None:
    if sys.argv[1:] in (["--version"], ["version"]):  # Django would give its own.
        print(version("khouki"))
        return
    os.umask(0o077)  # Databases, backups and their drafts hold sign-ins and seeds.
    warn_of_lost_settings()
    try:
        import_module(os.environ.setdefault("DJANGO_SETTINGS_MODULE", "khouki_site.settings"))
    except ImproperlyConfigured as error:
        sys.exit(f"Khouki cannot start: {error}")
    execute_from_command_line()


def warn_of_lost_settings() -> None:
    """The first release's wrapper reads a file with CR line endings as one long comment."""
    has_settings = any(name.startswith("KHOUKI_") for name in os.environ)
    if os.environ.get("USER") == "khouki" and not has_settings and SETTINGS_FILE.exists():
        advice = "Save it with LF line endings, or install deploy/khouki again."
        print(f"No setting from {SETTINGS_FILE} reached this command. {advice}", file=sys.stderr)
