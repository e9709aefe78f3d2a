"""Messages printed at startup that tell the site's operator what to do next."""

import os
import shlex
import sys
from pathlib import Path

from django.core.management import CommandError
from django.db import connection
from django.urls import reverse

from accounts.models import User
from games.about.models import Operator
from khouki_site.operations import backup_folder


class NeedsOperator(CommandError):
    """A startup error that needs a manual fix. Its exit status stops systemd from restarting."""

    STATUS = 78

    def __init__(self, message: str) -> None:
        super().__init__(message, returncode=self.STATUS)


def after_upgrade(backup: Path) -> str:
    return f"The database was migrated. {_rollback_steps(backup)}"


def after_failed_upgrade(backup: Path, error: Exception) -> str:
    return (
        f"The migration failed, and may be half done: {type(error).__name__}: {error}\n"
        f"Mend the cause and start again, or go back. {_rollback_steps(backup)}"
    )


def for_a_newer_database() -> str:
    return (
        "This database comes from a newer release of Khouki. Install that release again, or "
        f"restore a backup from before the upgrade, such as one in {backup_folder.folder()}:\n"
        f"  {_command('restore', 'FILE', '--replace')}"
    )


def for_a_lost_database(newest_backup: Path) -> str:
    return (
        f"The database {connection.settings_dict['NAME']} is missing or empty, but there are "
        "backups of a site here. Put the database back, or restore the newest backup:\n"
        f"  {_command('restore', str(newest_backup))}\n"
        f"To start a new, empty site instead, first move {newest_backup.parent} away."
    )


def about_other_backups() -> str:
    if others := len(backup_folder.of_any_site()) - len(backup_folder.of_this_site()):
        return f"Backups of another site in {backup_folder.folder()}, never deleted: {others}."
    return ""


def to_set_up(site: str) -> str:
    """Return instructions for the next unfinished setup step, or "". `site` is the base URL."""
    if not User.objects.filter(is_superuser=True).exists():
        return (
            "Next, make the first administrator in another terminal:\n"
            f"  {_command('createsuperuser')}\n"
            f"Then sign in at {site}/admin/"
        )
    if not Operator.current().is_known:
        return f"Next, tell players who runs this site, at {site}{reverse('admin:operator')}"
    return ""


def _rollback_steps(backup: Path) -> str:
    return (
        f"As it was before, it is in {backup}\n"
        "To go back, stop the site, install the earlier release, and run:\n"
        f"  {_command('restore', str(backup), '--replace')}"
    )


def _command(*arguments: str) -> str:
    """Format a command for the operator, using manage.py if this process was started that way."""
    in_checkout = Path(sys.argv[0]).name == "manage.py"
    python = sys.executable.removeprefix(f"{Path.cwd()}{os.sep}")
    return shlex.join([python, sys.argv[0], *arguments] if in_checkout else ["khouki", *arguments])
