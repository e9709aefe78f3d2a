"""Simulated pages. Like real ones, they know only what their sockets have told them."""

import asyncio
import json
import random
import re
import time

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidMessage

HEARTBEAT = 4
PATIENCE = 60  # It only ends a hang.
BROWSER = (
    "Mozilla/5.0 (Linux; Android 11; SM-A125F) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/90.0.4430.210 Mobile Safari/537.36"
)
CARD = re.compile(r'data-card="(\w+)"(?: data-playable data-targets="([^"]*)")?')


class Page:
    """One socket. On the relay it is used as it is; `SitePage` adds what a real page does."""

    def __init__(self, socket):
        self.socket = socket
        self.updates = self.update_bytes = self.largest_update = 0
        self.updated_at = 0.0
        self._news = asyncio.Event()
        self._reading = asyncio.create_task(self._read())

    @classmethod
    async def open(cls, server, path, session=None):
        cookies = f"csrftoken={'x' * 32}" + (f"; sessionid={session}" if session else "")
        socket = await connect(
            f"ws://127.0.0.1:{server.port}{path}",
            origin=server.url,
            additional_headers={"Cookie": cookies, "Accept-Language": "fa-IR,fa;q=0.9,en;q=0.8"},
            user_agent_header=BROWSER,
            proxy=None,
            ping_interval=None,
            open_timeout=PATIENCE,
        )
        return cls(socket)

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

    def hear(self, message):
        size = len(message.encode())
        self.updates += 1
        self.update_bytes += size
        self.largest_update = max(self.largest_update, size)
        self.updated_at = time.perf_counter()

    async def _read(self):
        try:
            async for message in self.socket:
                self.hear(message)
                self._news.set()
        except ConnectionClosed:
            pass
        finally:
            self._news.set()


class SitePage(Page):
    table = ""
    received = pings = pongs = 0
    _heart = None

    @classmethod
    async def open(cls, server, path, session=None):
        try:
            page = await super().open(server, path, session)
        except InvalidMessage:  # Daphne gives a handshake five seconds, and a page tries again.
            page = await super().open(server, path, session)
        await page.until(lambda: page.table)
        await page.ping()
        page.start_heartbeat()
        return page

    def hear(self, message):
        self.received += 1
        if message.startswith("{"):
            self.pongs += 1
        elif 'id="table"' in message:
            self.table = message
            super().hear(message)
        elif not message.startswith(('<i id="stamps"', '<p id="presence"')):
            raise AssertionError(f"A move was refused: {message}")

    async def ping(self):
        self.pings += 1
        await self.socket.send(json.dumps({"ping": self.received}))

    def start_heartbeat(self):
        self._heart = asyncio.create_task(self._beat())

    async def hold_heartbeat(self):
        """One last beat, after which the server leaves the page in peace for six seconds."""
        self._heart.cancel()
        await self.ping()
        await self.until(lambda: self.pongs == self.pings)

    async def close(self):
        self._heart.cancel()
        await super().close()

    def fact(self, name):
        return re.search(f'data-{name}="([^"]*)"', self.table)[1]

    def choose_move(self, *, to_win):
        """Any playable card. Whoever is not out to win holds back the last mud bath."""
        hand = [found.groups() for found in CARD.finditer(self.table)]
        seat = re.search(rf'data-seat="{self.fact("me")}".*?</section>', self.table)[0]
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

    async def _beat(self):
        await asyncio.sleep(random.uniform(0, HEARTBEAT))  # Pages do not open in step.
        while not self._reading.done():
            await self.ping()
            await asyncio.sleep(HEARTBEAT)
