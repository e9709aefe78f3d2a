from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from games.offline import exports


class Command(BaseCommand):
    help = "Write the rules and the expert's networks to static/exported/, for offline play."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        if not settings.IN_CHECKOUT:
            raise CommandError("This changes the source, so run it in a checkout.")
        for name, content in exports.modules().items():
            Path(settings.STATICFILES_DIRS[0], name).write_text(content)
