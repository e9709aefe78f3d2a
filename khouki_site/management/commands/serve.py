import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from khouki_site.operations import next_steps, replaced_files, server, starting
from khouki_site.operations.workers import supervise
from khouki_site.static_files import collect_if_stale

MOST_WORKERS = 64


class Command(BaseCommand):
    help = "Migrate the database and serve the site under Daphne."
    requires_system_checks = []  # The checks need static files, which may not be collected yet.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other devices in")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument(
            "--workers", type=int, default=1, help="processes; more than one needs REDIS_URL"
        )

    def handle(self, *, host: str, port: int, workers: int, **options: Any) -> None:
        if not 1 <= workers <= MOST_WORKERS:
            raise CommandError(f"--workers must be from 1 to {MOST_WORKERS}.")
        if workers > 1 and not settings.REDIS_URL:
            raise CommandError(
                "Several workers need REDIS_URL: without Redis they could neither tell each "
                "other of moves nor share rate limits."
            )
        with starting.serving_alone(), self.listen(host, port) as listener:
            self.prepare()
            self.greet(host, listener.getsockname()[1])
            starting.release_database()
            if workers == 1:
                server.run(listener)
            else:
                supervise(listener, workers)

    def listen(self, host: str, port: int) -> socket.socket:
        try:
            return socket.create_server((host, port), backlog=1024)
        except (OSError, OverflowError, TypeError) as error:
            raise CommandError(f"Cannot listen on {host}:{port}: {error}") from None

    def prepare(self) -> None:
        starting.ensure_database_answers()
        starting.ensure_redis_answers()
        try:
            collect_if_stale(self.tell)
        except OSError as error:
            raise CommandError(f"KHOUKI_DATA_DIR: cannot write static files: {error}") from None
        self.check()
        if aside := replaced_files.set_leftover_aside():
            self.tell(f"This site has moved from SQLite. {replaced_files.describe(aside)}")
        starting.migrate(self.tell)
        if others := next_steps.about_other_backups():
            self.tell(others)
        if not starting.key_fits_the_sessions():
            self.stderr.write(
                "This database's sign-ins were made with another secret key, and do not work "
                "here. All machines of a site need the same KHOUKI_SECRET_KEY."
            )

    def greet(self, host: str, port: int) -> None:
        if host == "0.0.0.0":
            if not settings.PUBLIC_URL:
                self.stdout.write(f"On this network: http://{server.network_address()}:{port}/")
            host = "127.0.0.1"
        if settings.PUBLIC_URL:
            self.stdout.write(f"Its public address is {settings.PUBLIC_URL}/")
        self.tell(f"Khouki is at http://{host}:{port}/ (Ctrl+C stops it)")
        if step := next_steps.to_set_up(settings.PUBLIC_URL or f"http://{host}:{port}"):
            self.tell(step)

    def tell(self, news: str) -> None:
        self.stdout.write(news)
        self.stdout.flush()  # Output to a pipe or the systemd journal is otherwise buffered.
