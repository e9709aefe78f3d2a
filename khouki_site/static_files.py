"""Static files are hashed and compressed into the data folder, and served from there."""

import fcntl
import hashlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.apps import StaticFilesConfig
from django.contrib.staticfiles.finders import get_finders
from django.core.management import call_command
from servestatic import ServeStaticASGI
from servestatic.storage import CompressedManifestStaticFilesStorage

ZERO_COPY = "http.response.zerocopysend"


class StaticFiles(StaticFilesConfig):
    # Skip django-htmx's unused files: collectstatic would take comments in them for JS imports.
    ignore_patterns = [".*", "*~", "ext", "htmax-*", "htmx-4*"]


class Storage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    support_js_module_import_aggregation = True


def with_static_files(application: Any) -> Any:
    """ASGI middleware that serves the collected static files.

    ServeStatic starts a thread for each file, with no limit, unless the server offers ASGI's
    zero-copy extension. Daphne lacks it, so this middleware imitates it by reading each file on the
    event loop. The files are small enough for that.
    """
    files = ServeStaticASGI(
        application,
        root=settings.STATIC_ROOT,
        prefix=settings.STATIC_URL,
        immutable_file_test=r"\.[0-9a-f]{12}\.",
    )

    async def serve(scope: Any, receive: Any, send: Any) -> None:
        await files(scope | {"extensions": {ZERO_COPY: {}}}, receive, partial(_send_file, send))

    return serve


async def _send_file(send: Any, message: dict[str, Any]) -> None:
    if message["type"] == ZERO_COPY:
        with message["file"] as file:
            file.seek(message["offset"])
            message = {"type": "http.response.body", "body": file.read(message.get("count"))}
    await send(message)


def collect_if_stale(tell: Callable[[str], object] = lambda news: None) -> None:
    checksum_file = Path(settings.DATA_DIR, "static.stamp")
    sources = hashlib.sha256()
    for finder in get_finders():
        for name, storage in sorted(finder.list([]), key=lambda found: found[0]):
            sources.update(name.encode() + Path(storage.path(name)).read_bytes())
    with checksum_file.open("a+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)  # The lock stops two servers from collecting at once.
        if (
            not Path(settings.STATIC_ROOT).exists()
            or checksum_file.read_text() != sources.hexdigest()
        ):
            tell("Preparing this release's styles, scripts and pictures…")
            file.truncate(0)
            call_command("collectstatic", interactive=False, clear=True, verbosity=0)
            file.write(sources.hexdigest())
