"""Upgrading, failing to, going back and losing the database: real commands, on either database."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from django.db import connection
from django.http import HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.models import Sanction, Succession, User
from games.friends import links
from games.matches import clocks
from games.models import Match
from khouki_site.operations import backups
from khouki_site.operations.next_steps import NeedsOperator
from tests import cluster
from tests.games.moderation.scenes import browser_of
from tests.matches import person, play_out
from tests.releases.test_releases import RELEASES, restored, rows_by_table
from tests.servers import ROOT, eventually, free_port

NEXT_RELEASE = {"DJANGO_SETTINGS_MODULE": "tests.next_release.settings"}
WAITS_FOR_THE_OPERATOR = NeedsOperator.STATUS


def tables_in(backup, folder):
    with zipfile.ZipFile(backup) as archive:
        return rows_by_table(archive.extract(backups.DATABASE, folder))


def backup_by(release, folder):
    """A zip as that release wrote it."""
    facts = json.loads((release / "facts.json").read_text("utf-8"))
    with zipfile.ZipFile(backup := folder / "old.zip", "w") as archive:
        archive.write(restored(release, folder / "old.sqlite3"), "khouki.sqlite3")
        archive.writestr("secret_key", facts["secret_key"])
    return backup, facts


def test_systemd_does_not_restart_a_server_that_waits_for_the_operator():
    unit = (ROOT / "deploy/khouki.service").read_text()
    assert f"\nRestartPreventExitStatus={WAITS_FOR_THE_OPERATOR}\n" in unit


def test_a_failed_upgrade_makes_one_backup_and_the_way_back_works(
    khouki, this_site, restore, tmp_path
):
    ann, data = person(), Path(this_site["KHOUKI_DATA_DIR"])
    serve = ("serve", "--port", free_port())

    def failed_upgrade():
        error = khouki(
            *serve, fails=WAITS_FOR_THE_OPERATOR, MIGRATION_FAILS="1", **this_site | NEXT_RELEASE
        )
        assert "No room at the farm" in error
        return Path(re.search(r"manage.py restore (\S+) --replace", error)[1])

    backup = failed_upgrade()
    try:
        assert failed_upgrade() == backup
        assert list((data / "backups").iterdir()) == [backup]
        tables = tables_in(backup, tmp_path)
        assert (tables["accounts_user"], "next_release_room" in tables) == (1, False)

        clocks.beat_pulse()  # A server has run since, so that backup is no longer the way back.
        assert failed_upgrade() != backup

        khouki("migrate", **this_site | NEXT_RELEASE)
        assert "newer release" in khouki(*serve, fails=WAITS_FOR_THE_OPERATOR, **this_site)
    finally:
        with connection.cursor() as cursor:
            cursor.execute("CREATE TABLE donations AS SELECT 5 AS amount")  # The operator's own.
        aside = restore(backup).splitlines()[0].split()[-1]

    with zipfile.ZipFile(aside) as archive:
        assert any(b"The barn" in archive.read(name) for name in archive.namelist())
    assert User.objects.get() == ann
    assert "[ ] 0001_initial" in khouki(
        "showmigrations", "next_release", **this_site | NEXT_RELEASE
    )
    assert "next_release_room" not in connection.introspection.table_names()
    if cluster.WANTED:
        with connection.cursor() as cursor:
            assert cursor.execute("SELECT amount FROM donations").fetchall() == [(5,)]
            cursor.execute("DROP TABLE donations")


def test_serve_refuses_to_make_an_empty_site_beside_backups(khouki, this_site, new_site):
    name = person().username
    newest = backups.make()
    shutil.copy(newest, newest.with_name("khouki-20200101-000000-000000.zip"))
    data = Path(new_site["KHOUKI_DATA_DIR"])
    shutil.copytree(newest.parent.parent, data, symlinks=True, dirs_exist_ok=True)

    for command in (["serve", "--port", free_port()], ["createsuperuser", "--noinput"]):
        refusal = khouki(*command, fails=WAITS_FOR_THE_OPERATOR, **new_site)
    assert not (data / "khouki.sqlite3").exists()

    advice = re.search(r"manage.py (restore \S+)\n", refusal)[1].split()
    assert advice[1].endswith(newest.name)
    khouki(*advice, **new_site)
    assert name in khouki("dumpdata", "accounts.user", **new_site)


def test_a_server_makes_one_daily_backup_with_no_timer(serve, this_site, tmp_path):
    person()
    workers = ["--workers", "2"] if cluster.WANTED else []
    old = Path(this_site["KHOUKI_DATA_DIR"], "replaced-20200101-000000-000000.zip")
    old.touch()
    serve(*workers, KHOUKI_BACKUP_DAYS="", **this_site)
    eventually(lambda: not old.exists(), 90)  # It goes only after a backup.
    backups.make_daily()  # This waits for any worker that is making another.
    (backup,) = backups.folder().iterdir()
    assert tables_in(backup, tmp_path)["accounts_user"] == 1


@pytest.mark.parametrize(
    "release",
    [RELEASES[0], *(pytest.param(later, marks=pytest.mark.sqlite) for later in RELEASES[1:])],
    ids=lambda folder: folder.name,
)
def test_a_released_backup_restores_whole_and_its_cookies_keep_their_meaning(
    release, restore, settings, tmp_path
):
    backup, facts = backup_by(release, tmp_path)
    before = tables_in(backup, tmp_path / "before")
    restore(backup, "--old-site-stopped")
    settings.SECRET_KEY = (settings.DATA_DIR / "secret_key").read_text()

    after = tables_in(backups.make(), tmp_path / "after")
    assert [table for table, rows in before.items() if after[table] < rows] == []
    assert play_out(Match.objects.get(code=facts["live"])).end_reason == "won"

    player = User.objects.get(username=facts["player"])
    ban = Sanction.objects.get(user__username=facts["banned"], kind=Sanction.Kind.BAN)
    # Before 1.2.0, links and cookies named a row by its id.
    reference = facts.get("player_reference", player.pk)
    signature = salted_hmac("khouki.friend-link", f"{reference}:0", algorithm="sha256").hexdigest()
    assert links.owner_of(f"{player.pk}-{signature[:16]}") == player

    browser = browser_of()
    seen = f"{reference}-{int(timezone.now().timestamp())}"
    held = str(facts.get("ban_reference", ban.pk))
    for name, value in {"recent_users": seen, "sanctions": held}.items():
        browser.cookies[name] = signed_cookie(name, value)
    Sanction.objects.filter(pk=ban.pk).update(expires_at=None, created_at=timezone.now())
    assert browser.post("/play/bot/", {"level": "easy"}).status_code == 403
    assert Succession.objects.filter(earlier=player, later__sanctions__original=ban).exists()


def signed_cookie(name, value):
    response = HttpResponse()
    response.set_signed_cookie(name, value)
    return response.cookies[name].value
