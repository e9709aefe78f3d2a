"""Whether the administrators' graphs slow down as the site grows. Both sizes span half a year."""

import time

from django.conf import settings
from django.core.management import call_command
from django.test import Client, override_settings
from django.urls import reverse

from accounts.models import User
from games.demo.filling import fill
from games.figures import counting
from games.figures.models import Day, Searches
from tests.benchmarks.pages import REQUESTS, milliseconds

PLAYERS, MATCHES = 3000, 30_000


def measure():
    small, large = _timed(PLAYERS // 10, MATCHES // 10), _timed(PLAYERS, MATCHES)
    figures = {}
    for name in large:
        figures[f"figures_{name}_small_ms"] = small[name]
        figures[f"figures_{name}_large_ms"] = large[name]
    return figures | {f"figures_{by}_ratio": large[by] / small[by] for by in ("day", "week")}


def _timed(players, matches):
    fill(players=players, matches=matches)
    started = time.process_time()
    counting.catch_up()
    times = {"counting": (time.process_time() - started) * 1000 / Day.objects.count()}
    Searches.objects.bulk_create(
        Searches(date=day.date, outcome=outcome, count=day.played_out, seconds=day.played_out)
        for day in Day.objects.all()
        for outcome in Searches.Outcome
    )
    client = Client()
    client.force_login(User.objects.create_superuser("administrator"))
    with override_settings(ALLOWED_HOSTS=[*settings.ALLOWED_HOSTS, "testserver"]):
        for by in ("day", "week"):
            path = f"{reverse('admin:figures')}?by={by}"
            times[by] = min(milliseconds(client, path) for _ in range(REQUESTS))
    call_command("flush", interactive=False, verbosity=0)
    return times
