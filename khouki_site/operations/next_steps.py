"""What a starting server tells its operator to do next."""

import os
import shlex
import sys
from pathlib import Path

from django.urls import reverse

from accounts.models import User
from games.about.models import Operator


def after_upgrade(backup: Path | None) -> str:
    done = "The database was migrated."
    if backup is None:
        return f"{done} Every machine of this site must now run this release."
    return (
        f"{done} As it was before, it is in {backup}\n"
        "To go back, stop the site, install the earlier release, and run:\n"
        f"  {_command('restore', str(backup), '--replace')}"
    )


def to_set_up(site: str) -> str:
    """The first thing that the site at this address still lacks, if any."""
    if not User.objects.filter(is_superuser=True).exists():
        return (
            "Next, make the first administrator in another terminal:\n"
            f"  {_command('createsuperuser')}\n"
            f"Then sign in at {site}/admin/"
        )
    if not Operator.current().is_known:
        return f"Next, tell players who runs this site, at {site}{reverse('admin:operator')}"
    return ""


def _command(*arguments: str) -> str:
    """As the operator would type it: in a checkout, `khouki` would use another data folder."""
    in_checkout = Path(sys.argv[0]).name == "manage.py"
    python = sys.executable.removeprefix(f"{Path.cwd()}{os.sep}")
    return shlex.join([python, sys.argv[0], *arguments] if in_checkout else ["khouki", *arguments])
