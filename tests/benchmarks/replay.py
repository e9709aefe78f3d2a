"""The server's time to step through a whole replay, from cold, at several lengths."""

import time
from random import Random

from django.test import Client
from django.urls import reverse

from games.bots import Level, choose_move
from games.matches import endings
from games.replays import timeline
from games.replays.positions import BATCH
from games.rules import Exchange
from games.table import board
from tests.matches import dealt, now_at, people, step

SHORT, MIDDLE, LONG = 50, 275, 500
SEATS = 4
RUNS = 7


def measure() -> dict[str, float]:
    matches = {length: _match_of(length) for length in (SHORT, MIDDLE, LONG)}
    # The lengths take turns, so that a busy moment of the machine falls on all of them.
    runs = [{length: _watch(match) for length, match in matches.items()} for _ in range(RUNS)]
    ms = {length: 1000 * min(run[length] for run in runs) for length in matches}
    return {
        **{f"replay_ms_{length}_moves": taken for length, taken in ms.items()},
        # The cost of a move in the long replay over that in the short: at most 1, if linear.
        "replay_growth_ratio": (ms[LONG] / LONG) / (ms[SHORT] / SHORT),
        # The same without the page's fixed cost, which would hide a slow bend: near 1, if linear.
        "replay_bend_ratio": (ms[LONG] - ms[MIDDLE]) / (ms[MIDDLE] - ms[SHORT]),
    }


def _match_of(length):
    """Sensible play, except that whoever is about to win exchanges instead."""
    match = dealt(*people(SEATS))
    for number in range(length):
        snapshot = now_at(match)
        view = snapshot.view(snapshot.view(None).turn)
        move = choose_move(Level.NORMAL, view, Random(number))
        about_to_win = sum(not pig.dirty for pig in view.pigs[view.seat]) == 1
        step(match, Exchange(view.hand) if about_to_win else move)
    endings.end_by_moderator(match_id=match.pk)
    return now_at(match).match


def _watch(match):
    """CPU seconds for what a browser asks: the page, and then every batch of positions."""
    for module in (timeline, board):
        for cached in vars(module).values():
            if hasattr(cached, "cache_clear"):
                cached.cache_clear()
    client, query, seen = Client(headers={"Accept-Encoding": "gzip"}), {"hands": "open"}, []
    began = time.process_time()
    seen.append(client.get(reverse("replay", args=[match.code]), query))
    for start in range(0, match.move_count + 1, BATCH):
        url = reverse("replay_positions", args=[match.code])
        seen.append(client.get(url, query | {"move": start}))
    taken = time.process_time() - began
    assert {answer.status_code for answer in seen} == {200}
    return taken
