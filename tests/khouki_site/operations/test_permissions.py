"""No other user of the machine can read what holds sign-ins, seeds or chat."""

import os
import stat
from pathlib import Path

import pytest

pytestmark = pytest.mark.sqlite


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def open_to_others(*paths):
    return [path for path in paths if path.stat().st_mode & 0o077]


def test_all_that_the_commands_make_is_private(khouki, tmp_path):
    demo = {"KHOUKI_DATA_DIR": str(tmp_path / "var" / "demo")}
    khouki("createsuperuser", "--noinput", "--username", "maryam", **demo)
    khouki("restore", khouki("backup", **demo).strip(), "--replace", **demo)
    made = list(tmp_path.rglob("*"))
    assert {"var", "khouki.sqlite3", "secret_key", "backups"} <= {path.name for path in made}
    assert open_to_others(*made) == []


def test_what_was_open_before_is_closed(khouki, elsewhere, tmp_path):
    data = Path(elsewhere["KHOUKI_DATA_DIR"])
    folders = [data, data / "backups", data / "replaced-1", tmp_path / "databases"]
    files = [data / "secret_key", data / "backups/khouki-1.zip", data / "replaced-2.zip"]
    for database in (data / "khouki.sqlite3", folders[-1] / "own.db"):
        files += [Path(f"{database}{suffix}") for suffix in ("", "-wal", "-shm")]
    for folder in folders:
        folder.mkdir()
    for file in files:
        file.write_text("secret")
    assert open_to_others(*folders, *files) == [*folders, *files]

    khouki("help", DATABASE_URL=f"sqlite:///{folders[-1] / 'own.db'}")
    assert open_to_others(*folders, *files) == [folders[-1]]


def test_a_folder_that_all_users_share_stays_open_to_them(khouki, tmp_path):
    (shared := tmp_path / "shared").mkdir()
    shared.chmod(0o777 | stat.S_ISVTX)
    khouki("help", KHOUKI_DATA_DIR=str(shared))
    assert open_to_others(shared, shared / "secret_key") == [shared]
