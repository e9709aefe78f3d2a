"""Release 1.1.0 stored private tables, and invitations to them. They finish as ordinary tables."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.releases.test_releases import RELEASES, ROOT, restored

pytestmark = pytest.mark.sqlite

STILL_OPEN = """
    UPDATE friends_invitation SET expires_at = datetime('now', '+10 minutes');
    UPDATE inbox_line SET expires_at = datetime('now', '+10 minutes');
"""
PLAY = """
import re
from django.core.management import call_command
from django.test.utils import setup_test_environment
call_command("migrate", verbosity=0)
setup_test_environment()
from games.friends.models import Invitation
from games.models import Match, Room
from tests.matches import in_english, play_out
invitation = Invitation.objects.get()
match, invited = invitation.match, in_english(invitation.recipient)
here, inbox = match.get_absolute_url(), invited.get("/inbox/").text
terms, accept = re.search(r'name="terms" value="(.+?)"\\s+hx-post="(.+?)"', inbox).groups()
assert invited.post(accept, {"terms": terms}).url == here
in_english(invitation.sender).post(f"{here}start/", {"seats_seen": 2})
for match in (match, Match.objects.get(code="bahwscj3r9wm")):
    assert not match.public
    play_out(match)
    page = in_english(match.host).get(match.get_absolute_url())
    print("result:", 'id="result"' in page.text, Room.objects.count())
"""


def test_a_waiting_one_with_its_invitation_and_a_live_one_are_played_to_the_end(tmp_path):
    [release] = [folder for folder in RELEASES if folder.name == "1.1.0"]
    file = restored(release, tmp_path / "old.sqlite3")
    with closing(sqlite3.connect(file)) as database:
        database.executescript(STILL_OPEN)
    settings = {"DATABASE_URL": f"sqlite:///{file}", "KHOUKI_DATA_DIR": str(tmp_path)}
    settings["KHOUKI_DEBUG"] = "1"  # So that pages need no collected static files.

    command = [sys.executable, "manage.py", "shell", "-c", PLAY]
    output = subprocess.check_output(command, cwd=ROOT, env=os.environ | settings, text=True)

    assert output.count("result: True 0") == 2
