"""Whether pages slow down as the site grows: a full database against one a tenth its size."""

import sys
import time

from django.conf import settings
from django.core.management import call_command
from django.test import Client, override_settings
from django.urls import reverse
from tqdm import tqdm

from games.demo.filling import fill
from games.replays.picks import REASONS

PLAYERS, MATCHES = 10_000, 100_000
REQUESTS = 50


def measure(players=PLAYERS, matches=MATCHES) -> dict[str, float]:
    small, large = _timed(players // 10, matches // 10), _timed(players, matches)
    figures = {}
    for page in large:
        figures[f"{page}_small_ms"] = small[page]
        figures[f"{page}_large_ms"] = large[page]
        figures[f"{page}_ratio"] = large[page] / small[page]
    return figures


def _timed(players, matches):
    """The dearest case: the two keenest players, one signed in and looking at the other."""
    with tqdm(total=matches, unit="match", leave=False, disable=None, file=sys.stderr) as bar:
        keenest, second, *_ = fill(players=players, matches=matches, progress=bar.update)
    paths = {
        "home": reverse("home"),
        "profile": reverse("player", args=[second.username]),
        "leaderboard": reverse("leaderboard"),
        "weekly_leaderboard": reverse("leaderboard") + "?period=week",
        "replay_list": reverse("replays"),
        "rated_replay_list": reverse("replays") + "?rated=on",
    }
    client = Client()
    client.force_login(keenest)
    with override_settings(ALLOWED_HOSTS=[*settings.ALLOWED_HOSTS, "testserver"]):
        if client.get(paths["replay_list"]).text.count("data-pick=") < len(REASONS):
            raise RuntimeError("The list of replays lacks a pick.")
        rounds = [
            {page: milliseconds(client, path) for page, path in paths.items()}
            for _ in range(REQUESTS)
        ]
    call_command("flush", interactive=False, verbosity=0)
    # The two sizes are timed minutes apart. The quickest try is the one that nothing disturbed.
    return {page: min(times[page] for times in rounds) for page in paths}


def milliseconds(client, path):
    """CPU time, which holds SQLite's work and leaves out other programs'."""
    started = time.process_time()
    response = client.get(path)
    elapsed = time.process_time() - started
    if response.status_code != 200:
        raise RuntimeError(f"{path} answered {response.status_code}.")
    return elapsed * 1000
