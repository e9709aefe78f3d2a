"""Release 1.1.0 left deleted players' names in cases and the log. The upgrade erases them."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.releases.test_releases import RELEASES, ROOT, restored

pytestmark = pytest.mark.sqlite

# All that 1.1.0 did to an account's name when it was deleted.
DELETE_EVERYONE = """
    UPDATE accounts_user SET username = 'deleted:' || id, name_key = NULL, guest_name = '',
        kind = 'deleted', is_active = 0, is_staff = 0, is_superuser = 0;
    UPDATE moderation_case SET decided_at = datetime('now');
    UPDATE moderation_auditentry SET at = datetime('now');
    UPDATE accounts_sanction SET expires_at = NULL;
"""
UPGRADE = """
from django.core.management import call_command
from accounts import user_data
call_command("migrate", verbosity=0)
while user_data.clear_old_rows(): pass
print("held:", [name for name in ("pesky_77", "Tara") if user_data.is_name_held(name)])
"""


def names_in_moderation(database, names):
    rows = "".join(line for line in database.iterdump() if 'INTO "moderation_' in line)
    return {name for name in names if name in rows}


def test_the_first_housekeeping_erases_them_and_a_ban_still_holds_its_name(tmp_path):
    [release] = [folder for folder in RELEASES if folder.name == "1.1.0"]
    file = restored(release, tmp_path / "old.sqlite3")
    with closing(sqlite3.connect(file)) as database:
        names = [name for (name,) in database.execute("SELECT username FROM accounts_user")]
        database.executescript(DELETE_EVERYONE)
        assert len(names_in_moderation(database, names)) > 5
    settings = {"DATABASE_URL": f"sqlite:///{file}", "KHOUKI_DATA_DIR": str(tmp_path)}

    command = [sys.executable, "manage.py", "shell", "-c", UPGRADE]
    output = subprocess.check_output(command, cwd=ROOT, env=os.environ | settings, text=True)

    assert "held: ['pesky_77']" in output
    with closing(sqlite3.connect(file)) as database:
        assert database.execute("SELECT * FROM moderation_report").fetchall()
        assert names_in_moderation(database, names) == set()
