"""Lists and rotates the automatic backups in the backups folder."""

import json
import shutil
import time
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone

from khouki_site.operations import schema

NAME = "khouki-%Y%m%d-%H%M%S-%f.zip"
SECRET_KEY = "secret_key"
TEMP_PREFIX = ".khouki-draft-"
DRAFTS_KEPT = timedelta(days=1)
DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError)


@dataclass(frozen=True, order=True)
class Backup:
    number: int  # Backups sort by this sequence number, because the clock may have been wrong.
    made_at: datetime
    path: Path
    site: str  # The site's id (its creation time). Empty in backups from release 1.1.0 or older.
    has_this_key: bool

    @property
    def is_in_the_future(self) -> bool:
        return self.made_at > timezone.now()

    def is_of_site(self, created_at: datetime) -> bool:
        if self.site:
            return self.site == created_at.isoformat()
        return self.has_this_key and self.made_at > created_at


def folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def of_any_site() -> list[Backup]:
    found = []
    for path in folder().glob("*.zip"):
        with suppress(OSError, *DAMAGED):
            found.append(_read(path))
    return sorted(found, reverse=True)


def of_this_site() -> list[Backup]:
    created_at = schema.created_at(connection)
    return [backup for backup in of_any_site() if backup.is_of_site(created_at)]


def next_label() -> bytes:
    """Return the zip comment for a new backup: JSON with the site's id and a sequence number."""
    number = 1 + max((backup.number for backup in of_any_site()), default=0)
    site = schema.created_at(connection).isoformat()
    return json.dumps({"site": site, "number": number}).encode()


def rotate() -> None:
    """Keep this site's backups of the last BACKUP_DAYS days, and delete its older ones.

    Only days that have a backup are counted, so neither long downtime nor many backups in one day
    empties the folder.
    """
    days: set[date] = set()
    for backup in of_this_site() if settings.BACKUP_DAYS else []:
        if len(days) >= settings.BACKUP_DAYS and backup.made_at.date() not in days:
            backup.path.unlink(missing_ok=True)
        elif not backup.is_in_the_future:
            days.add(backup.made_at.date())


def remove_drafts(parent: Path) -> None:
    """Delete the temporary folders left behind by a backup or restore that was killed."""
    for draft in parent.glob(f"{TEMP_PREFIX}*"):
        with suppress(FileNotFoundError):
            if time.time() - draft.stat().st_mtime > DRAFTS_KEPT.total_seconds():
                shutil.rmtree(draft)


def _read(path: Path) -> Backup:
    made_at = datetime.strptime(path.name, NAME).replace(tzinfo=UTC)
    with zipfile.ZipFile(path) as archive:
        label = json.loads(archive.comment or "{}")
        has_this_key = archive.read(SECRET_KEY).decode() == settings.SECRET_KEY
    return Backup(label.get("number", 0), made_at, path, label.get("site", ""), has_this_key)
