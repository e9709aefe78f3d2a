import os
from pathlib import Path
from typing import Any

from daphne.management.commands import runserver
from django.conf import settings
from django.utils import autoreload

from khouki_site.management.commands import serve
from khouki_site.operations import server, starting


class Command(runserver.Command):  # type: ignore[misc]
    help = "Like `serve`, but restart whenever the code, a template or a static file changes."
    server_cls = staticmethod(server.daphne)

    def run(self, **options: Any) -> None:
        autoreload.autoreload_started.connect(_watch_static_files)
        autoreload.file_changed.connect(_restart)
        try:
            super().run(**options)
        except SystemExit as stop:
            # A normal exit would shut down the thread pools while the server still uses them.
            os._exit(int(stop.code or 0))

    def inner_run(self, *args: Any, **options: Any) -> None:
        autoreload.raise_last_exception()
        with starting.serving_alone():
            serve.Command(stdout=self.stdout, stderr=self.stderr).prepare()
            super().inner_run(*args, **options)


def _watch_static_files(sender: autoreload.BaseReloader, **signal: Any) -> None:
    if not settings.DEBUG:  # With DEBUG on, edited static files are served without a restart.
        for folder in settings.STATICFILES_DIRS:
            sender.watch_dir(Path(folder), "**/*")


def _restart(file_path: Path, **signal: Any) -> None:
    """Restart even for a template edit, since the site caches rendered HTML in memory."""
    autoreload.trigger_reload(str(file_path))
