"""Static files are hashed and compressed into the data folder, and served from there."""

import fcntl
import hashlib
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles.apps import StaticFilesConfig
from django.contrib.staticfiles.finders import get_finders
from django.core.management import call_command
from servestatic.storage import CompressedManifestStaticFilesStorage


class StaticFiles(StaticFilesConfig):
    # Of django-htmx's files only htmx 2 is used, and its extensions' comments look like imports.
    ignore_patterns = [".*", "*~", "ext", "htmax-*", "htmx-4*"]


class Storage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    support_js_module_import_aggregation = True


def collect_if_stale() -> None:
    stamp = Path(settings.DATA_DIR, "static.stamp")
    sources = hashlib.sha256()
    for finder in get_finders():
        for name, storage in sorted(finder.list([]), key=lambda found: found[0]):
            sources.update(name.encode() + Path(storage.path(name)).read_bytes())
    with stamp.open("a+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)  # Servers that start together take turns.
        if not Path(settings.STATIC_ROOT).exists() or stamp.read_text() != sources.hexdigest():
            file.truncate(0)
            call_command("collectstatic", interactive=False, clear=True, verbosity=0)
            file.write(sources.hexdigest())
