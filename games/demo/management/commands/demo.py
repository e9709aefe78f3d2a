import fcntl
import os
import shutil
import sys
import time
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection

from games.demo import rooms, scene
from games.models import Room
from games.review import worker
from khouki_site.common.outages import DATABASE_AWAY
from khouki_site.common.refusals import Refused

FOLDER = "demo"
MARK = "demo.lock"  # Marks the folder as demo data, and is locked while a demo runs.
OF_A_REAL_SITE = ("DATABASE_URL", "REDIS_URL", "KHOUKI_PUBLIC_URL", "KHOUKI_STAFF_TOTP")
LOOKS_EVERY = 3


class Command(BaseCommand):
    help = "Serve the site on made-up data, in a folder of its own. Each run starts afresh."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other devices in")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        folder: Path = settings.DATA_DIR
        if folder.name != FOLDER or any(map(os.environ.get, OF_A_REAL_SITE)):
            self.start_again_in(folder if folder.name == FOLDER else folder / FOLDER)
        database = Path(connection.settings_dict["NAME"])
        if database.exists() and not (folder / MARK).exists():
            raise CommandError(f"{database} was not made by the demo, so it is left alone.")
        with (folder / MARK).open("w") as mark:
            try:
                fcntl.flock(mark, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise CommandError("The demo is running already.") from None
            self.create_data(database)
            Thread(target=_keep_bots_playing, daemon=True).start()
            worker.wake()  # Start processing the match reviews that the demo data queued.
            call_command("serve", host=host, port=port)

    def start_again_in(self, folder: Path) -> None:
        """Restart this command with another data folder, because settings are read only once."""
        apart = {**dict.fromkeys(OF_A_REAL_SITE, ""), "KHOUKI_DATA_DIR": str(folder)}
        os.execve(sys.executable, sys.orig_argv, os.environ | apart)

    def create_data(self, database: Path) -> None:
        self.stdout.write("Making up players, matches and reports…")
        connection.close()
        for suffix in ("", "-wal", "-shm"):
            Path(f"{database}{suffix}").unlink(missing_ok=True)
        shutil.rmtree(settings.DATA_DIR / "backups", ignore_errors=True)
        call_command("migrate", interactive=False, verbosity=0)
        sign_ins = scene.set_the_scene()
        scene.keep_bots_playing()
        self.stdout.write(f"\n  {'Sign in as':15}{'Name':9}Password")
        for role, (name, password) in sign_ins.items():
            self.stdout.write(f"  {role:15}{name:9}{password}")
        room = Room.objects.get(name=rooms.FAMILY_ROOM).get_absolute_url()
        self.stdout.write(f"\nThe player's family room is on her home page, and at {room}.")
        self.stdout.write("The moderators' panel is at /admin/.")


def _keep_bots_playing() -> None:
    while True:
        time.sleep(LOOKS_EVERY)
        with suppress(Refused, *DATABASE_AWAY):  # Refused is raised if new matches are paused.
            scene.keep_bots_playing()
