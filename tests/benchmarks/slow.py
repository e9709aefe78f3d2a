"""Whether waiting slow matches, and a player's friends, make anything dearer.

Two servers have the same players and tables. Only one has the slow matches and the friendships.
They are measured at the same time, so whatever else the machine does disturbs both alike.
"""

import asyncio
from contextlib import ExitStack, contextmanager
from random import Random
from typing import NamedTuple

from django.db import transaction

from games.demo.filling import fill
from games.demo.slow_matches import MOST_A_PLAYER, add_slow_matches
from games.figures import counting
from games.friends.models import Friendship
from games.models.time_controls import DAY
from tests.benchmarks import folders, servers, stage
from tests.benchmarks.fetching import Fetcher
from tests.benchmarks.live import HEARTBEAT_CYCLE
from tests.benchmarks.players import Page
from tests.benchmarks.tables import BUSY_TABLES, cpu_for_a_move, sit_down
from tests.servers import free_port

SLOW_MATCHES, FRIENDS = 100_000, 200
SLOW_TABLES, RESTING_TABLES, HOME_PAGES = 5, 25, 20
PACE = {"moves": 8, "every": 0.2}


class Cast(NamedTuple):
    """Two players have the friends, who are all on the home page.

    One sits at every live table. The other, the visitor, has only a slow match, because a long
    list of matches on their home page would flatter its ratio.
    """

    visitor: str
    friends: list[str]
    live: list[stage.Invitation]
    slow: list[stage.Invitation]
    resting: list[stage.Invitation]


class Site:
    def __init__(self, server, cast):
        self.server, self.cast = server, cast

    async def open_pages(self):
        self.live = await sit_down(self.server, self.cast.live)
        self.slow = await sit_down(self.server, self.cast.slow)
        self.resting = await sit_down(self.server, self.cast.resting)
        self.homes = [
            await Page.open(self.server, "/ws/lobby/", session)
            for session in (self.cast.visitor, *self.cast.friends)
        ]

    async def at_work(self):
        return {
            "live_move": await cpu_for_a_move(self.live, **PACE),
            "move": await cpu_for_a_move(self.slow, **PACE),
            "home": await self._cpu_for_the_home_page(),
        }

    async def at_rest(self):
        before = self.server.cpu_ms()
        await asyncio.sleep(HEARTBEAT_CYCLE)
        return {"rest": (self.server.cpu_ms() - before) / HEARTBEAT_CYCLE}

    async def _cpu_for_the_home_page(self):
        fetcher, before = Fetcher(self.server.port, self.cast.visitor), self.server.cpu_ms()
        for _ in range(HOME_PAGES):
            if self.cast.slow[0].code not in (await fetcher.fetch("/")).text:
                raise AssertionError("The home page does not list the visitor's match.")
        fetcher.close()
        return (self.server.cpu_ms() - before) / HOME_PAGES


async def slow(runs):
    popular, crowd, cast = await asyncio.to_thread(_set_the_stage)
    with ExitStack() as running:
        plain = Site(running.enter_context(_server()), cast)
        await asyncio.to_thread(_add_the_load, popular, crowd)
        loaded = Site(running.enter_context(_server()), cast)
        await asyncio.gather(plain.open_pages(), loaded.open_pages())
        await asyncio.gather(plain.at_work(), loaded.at_work())  # Both warm up.
        yield _compared(*await asyncio.gather(plain.at_rest(), loaded.at_rest()))
        for _ in range(runs):
            yield _compared(*await asyncio.gather(plain.at_work(), loaded.at_work()))


@contextmanager
def _server():
    """With no daily backup, which would begin at once and pass for the cost of pages at rest."""
    with folders.copy_of_data() as data:
        environment = folders.environment(data) | {"KHOUKI_BACKUP_DAYS": "0"}
        with servers.serving(environment, free_port()) as server:
            yield server


def _compared(plain, loaded):
    figures = {}
    for name in plain:
        figures[f"slow_{name}_ratio"] = loaded[name] / plain[name]
        figures[f"slow_{name}_without_ms"] = plain[name]
        figures[f"slow_{name}_with_ms"] = loaded[name]
    return figures


@transaction.atomic
def _set_the_stage():
    player, visitor, *crowd = fill(players=SLOW_MATCHES // MOST_A_PLAYER + 2, matches=0)

    def table(host, clock):
        return stage.deal_to([host, *(stage.guest() for _ in range(3))], clock)

    cast = Cast(
        visitor=stage.sign_in(visitor),
        friends=[stage.sign_in(friend) for friend in crowd[:FRIENDS]],
        live=[table(player, stage.CLOCK) for _ in range(BUSY_TABLES)],
        slow=[table(visitor, DAY), *(table(stage.guest(), DAY) for _ in range(SLOW_TABLES - 1))],
        resting=stage.deal(RESTING_TABLES),
    )
    return (player, visitor), crowd, cast


@transaction.atomic
def _add_the_load(popular, crowd):
    add_slow_matches(crowd, SLOW_MATCHES, Random(0))
    counting.catch_up()  # The server would do it at its start, which would pass for rest.
    Friendship.objects.bulk_create(
        Friendship(user=user, friend=friend)
        for player in popular
        for other in crowd[:FRIENDS]
        for user, friend in ((player, other), (other, player))
    )
