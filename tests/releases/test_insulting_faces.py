"""Release 1.1.0 gave a new player any face, also one that is an insult in Persian."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from accounts.models.user import GIVEN_AVATARS
from tests.releases.test_releases import RELEASES, ROOT, restored

pytestmark = pytest.mark.sqlite


@pytest.mark.parametrize("saved", [0, 1])
def test_the_upgrade_gives_guests_a_kinder_face_unless_they_may_have_chosen_theirs(tmp_path, saved):
    [release] = [folder for folder in RELEASES if folder.name == "1.1.0"]
    file = restored(release, tmp_path / "old.sqlite3")
    with closing(sqlite3.connect(file)) as database:
        database.executescript(
            f"UPDATE accounts_user SET avatar = 'donkey', access_version = {saved}"
        )
    settings = {"DATABASE_URL": f"sqlite:///{file}", "KHOUKI_DATA_DIR": str(tmp_path)}

    command = [sys.executable, "manage.py", "migrate", "accounts"]
    subprocess.run(command, cwd=ROOT, env=os.environ | settings, check=True)

    with closing(sqlite3.connect(file)) as database:
        faces = dict(database.execute("SELECT DISTINCT kind, avatar FROM accounts_user"))
    assert faces["guest"] in (["donkey"] if saved else GIVEN_AVATARS)
    assert faces["registered"] == "donkey"
