"""Simulated pages. Like real ones, they know only what their sockets have told them."""

import asyncio
import json
import random
import re
import time

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

from tests.deltas import Decoder

ACKNOWLEDGE_EVERY = 100  # Messages, as in static/js/connection.js.
PATIENCE = 60  # It only ends a hang.
BROWSER = (
    "Mozilla/5.0 (Linux; Android 11; SM-A125F) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/90.0.4430.210 Mobile Safari/537.36"
)
CSRF_TOKEN = "x" * 32
CARD = re.compile(r'data-card="(\w+)"(?: data-playable data-targets="([^"]*)")?')


def browser_headers(session=None):
    cookies = f"csrftoken={CSRF_TOKEN}" + (f"; sessionid={session}" if session else "")
    return {"Cookie": cookies, "Accept-Language": "fa-IR,fa;q=0.9,en;q=0.8", "User-Agent": BROWSER}


def fact(table, name):
    return re.search(f'data-{name}="([^"]*)"', table)[1]


def choose_move(table, *, to_win=False):
    """Any playable card. Whoever is not out to win holds back the last mud bath."""
    hand = [found.groups() for found in CARD.finditer(table)]
    seat = re.search(rf'data-seat="{fact(table, "me")}".*?</section>', table)[0]
    plays = []
    for card, targets in hand:
        if targets is None or (card == "mud" and 'class="flag"' in seat and not to_win):
            continue
        play = {"play": card}
        if targets:
            play["target"] = [int(n) for n in random.choice(targets.split()).split("-")]
        plays.append(play)
    if to_win:
        plays = [play for play in plays if play["play"] not in ("rain", "wash", "lightning")]
    return random.choice(plays) if plays else {"exchange": [card for card, _ in hand]}


class CountingConnection(ClientConnection):
    bytes_received = 0

    def data_received(self, data):
        self.bytes_received += len(data)
        super().data_received(data)


async def open_socket(server, path, session=None):
    return await connect(
        f"ws://127.0.0.1:{server.port}{path}",
        origin=server.url,
        additional_headers=browser_headers(session),
        user_agent_header=None,
        proxy=None,
        ping_interval=None,
        open_timeout=PATIENCE,
        create_connection=CountingConnection,
    )


class Page:
    """One socket. On the relay it is used as it is, and every message is a move."""

    def __init__(self, socket):
        self.socket = socket
        self.moves = 0
        self.moved_at = 0.0
        self._news = asyncio.Event()
        self._reading = asyncio.create_task(self._read())

    @classmethod
    async def open(cls, server, path, session=None):
        return cls(await open_socket(server, path, session))

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                if self._reading.done():
                    self._reading.result()
                    raise ConnectionError(f"The server hung up: {self.socket.close_code}")
                self._news.clear()
                await self._news.wait()

    async def close(self):
        await self.socket.close()

    async def hear(self, message):
        self.show_move(self.moves + 1)

    def show_move(self, number):
        if number != self.moves:
            self.moves, self.moved_at = number, time.perf_counter()

    async def _read(self):
        try:
            async for message in self.socket:
                await self.hear(message)
                self._news.set()
        except ConnectionClosed:
            pass
        finally:
            self._news.set()


class MoveRefused(Exception):
    pass


class SitePage(Page):
    """Does what static/js/connection.js does while its socket works."""

    table = ""
    received = pings = pongs = heartbeats = 0
    largest_update = largest_table = 0
    is_quiet = False

    def __init__(self, socket):
        super().__init__(socket)
        self._decode = Decoder()

    @classmethod
    async def open(cls, server, path, session=None):
        page = await super().open(server, path + server.socket_query, session)
        await page.until(lambda: page.table and page.pongs)
        return page

    async def hear(self, message):
        self.received += 1
        if message.startswith(("+", "=")):
            self.table = self._decode(message)
            self.show_move(int(fact(self.table, "move")))
            self.largest_update = max(self.largest_update, len(message.encode()))
            self.largest_table = max(self.largest_table, len(self.table.encode()))
        elif message.startswith('{"now"'):
            self.pongs += 1
        elif message.startswith("{"):
            self.heartbeats += 1
        elif not message.startswith(('<i id="stamps"', '<p id="presence"')):
            raise MoveRefused(message)
        if self.received % ACKNOWLEDGE_EVERY == 1:
            await self._ping()

    async def hold_heartbeat(self):
        """Ping as a hidden tab does. The server then sends nothing unasked for 15 seconds."""
        self.is_quiet = True
        await self._ping()
        await self.until(lambda: self.pongs == self.pings)

    async def _ping(self):
        self.pings += 1
        await self.socket.send(json.dumps({"ping": self.received, "quiet": self.is_quiet}))
