"""How long a tournament's round takes to start on a real server, with 20 players and with 200."""

import asyncio
import time

from django.db import transaction

from accounts.models import User
from games.tournaments import entering, organising
from games.tournaments.models import Tournament
from tests.benchmarks import folders, servers, stage
from tests.benchmarks.fetching import Fetcher
from tests.benchmarks.players import CSRF_TOKEN, Page
from tests.servers import free_port

FEW, MANY = 20, 200


class StandingsPage(Page):
    table = None

    async def hear(self, message):
        if 'data-own-table="/m/' in message:
            self.table = message


async def rounds(runs):
    evenings = [
        [await asyncio.to_thread(_open, players) for players in (FEW, MANY)]
        for _ in range(runs + 1)
    ]
    with (
        folders.copy_of_data() as data,
        servers.serving(folders.environment(data), free_port()) as server,
    ):
        for run, pair in enumerate(evenings):
            (few, few_cpu), (many, many_cpu) = [await _start(server, *one) for one in pair]
            if run:  # The first warms up.
                yield {
                    "round_start_ratio": many / few,
                    "round_start_cpu_ratio": many_cpu / few_cpu,
                    "round_of_20_ms": few,
                    "round_of_200_ms": many,
                }


async def _start(server, code, organiser, sessions):
    """From the organiser's tap until every player's page has been told its table."""
    pages = [await StandingsPage.open(server, f"/ws/t/{code}/", one) for one in sessions]
    fetcher = Fetcher(server.port, organiser)
    headers = {"X-CSRFToken": CSRF_TOKEN, "Content-Type": "application/x-www-form-urlencoded"}
    await asyncio.sleep(1)

    began, cpu = time.perf_counter(), server.cpu_ms()
    await fetcher.fetch(f"/t/{code}/start/", headers, "number=1")
    for page in pages:
        await page.until(lambda page=page: page.table)
    taken = (time.perf_counter() - began) * 1000, server.cpu_ms() - cpu

    await fetcher.fetch(f"/t/{code}/finish/", headers, "")
    fetcher.close()
    await asyncio.gather(*(page.close() for page in pages))
    return taken


@transaction.atomic
def _open(players):
    organiser = User.objects.create_user(f"teacher{Tournament.objects.count()}")
    tournament = organising.open_tournament(organiser=organiser, name="جام کلاس")
    guests = [stage.guest() for _ in range(players)]
    for guest in guests:
        entering.join(tournament_id=tournament.pk, user=guest)
    return tournament.code, stage.sign_in(organiser), [stage.sign_in(guest) for guest in guests]
