"""Static files are hashed and compressed into the data folder, and served from there."""

import fcntl
import hashlib
from collections.abc import Callable
from contextlib import closing
from io import BytesIO
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.apps import StaticFilesConfig
from django.contrib.staticfiles.finders import get_finders
from django.core.management import call_command
from servestatic import ServeStaticASGI
from servestatic.storage import CompressedManifestStaticFilesStorage


class StaticFiles(StaticFilesConfig):
    # Of django-htmx's files only htmx 2 is used, and its extensions' comments look like imports.
    ignore_patterns = [".*", "*~", "ext", "htmax-*", "htmx-4*"]


class Storage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    support_js_module_import_aggregation = True


class StaticFileServer(ServeStaticASGI):  # type: ignore[misc]
    """Reads each file on the event loop, as all are small. ServeStatic starts a thread for each."""

    def __init__(self, application: Any) -> None:
        super().__init__(
            application,
            root=settings.STATIC_ROOT,
            prefix=settings.STATIC_URL,
            immutable_file_test=r"\.[0-9a-f]{12}\.",
        )

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if (static_file := self.files.get(scope["path"])) is None:
            await self.application(scope, receive, send)
            return
        asked = {
            "HTTP_" + name.decode("latin1").upper().replace("-", "_"): value.decode("latin1")
            for name, value in scope["headers"]
        }
        response = static_file.get_response(scope["method"], asked)
        with closing(response.file or BytesIO()) as file:
            body = file.read()
        headers = [(name.encode(), value.encode()) for name, value in response.headers if value]
        await send({"type": "http.response.start", "status": response.status, "headers": headers})
        await send({"type": "http.response.body", "body": body})


def collect_if_stale(tell: Callable[[str], object] = lambda news: None) -> None:
    stamp = Path(settings.DATA_DIR, "static.stamp")
    sources = hashlib.sha256()
    for finder in get_finders():
        for name, storage in sorted(finder.list([]), key=lambda found: found[0]):
            sources.update(name.encode() + Path(storage.path(name)).read_bytes())
    with stamp.open("a+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)  # Servers that start together take turns.
        if not Path(settings.STATIC_ROOT).exists() or stamp.read_text() != sources.hexdigest():
            tell("Preparing this release's styles, scripts and pictures…")
            file.truncate(0)
            call_command("collectstatic", interactive=False, clear=True, verbosity=0)
            file.write(sources.hexdigest())
