import socket
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command

from khouki_site import server
from khouki_site.static_files import collect_if_stale


class Command(BaseCommand):
    help = "Migrate the database and serve the site under Daphne."
    requires_system_checks = []  # They need the static files, which may not be collected yet.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other devices in")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        try:
            listener = socket.create_server((host, port), backlog=1024)
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host}:{port}: {error}") from None
        collect_if_stale()
        self.check()
        call_command("migrate", interactive=False, verbosity=0)
        port = listener.getsockname()[1]
        if host == "0.0.0.0":
            self.stdout.write(f"On this network: http://{server.network_address()}:{port}/")
            host = "127.0.0.1"
        self.stdout.write(f"Khouki is at http://{host}:{port}/ (Ctrl+C stops it)")
        self.stdout.flush()
        server.run(listener)
