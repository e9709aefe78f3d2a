"""Players who know only what their sockets show them, and reconnect as a page does."""

import asyncio
import json
import re
import threading
import time
from contextlib import suppress
from random import Random

from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from games.models import StoredMove
from games.rules import HAND_SIZE, MOVE_LIMIT
from tests.deltas import Decoder
from tests.servers import eventually, session_of

PREFERRED = ["mud", "door", "barn", "rod"]  # Playing for themselves makes for short matches.


def attribute(html, name):
    found = re.search(f'data-{name}="([^"]*)"', html)
    return found and found[1]


def choose(html):
    playable = dict(re.findall(r'data-card="(\w+)" data-playable data-targets="([^"]*)"', html))
    for card in PREFERRED:
        if card in playable:
            return {"play": card, "target": list(map(int, playable[card].split()[0].split("-")))}
    hand = re.findall(r'data-card="(\w+)"', html)
    return {"exchange": hand if len(hand) == HAND_SIZE else hand[:1]}  # One, during a bird.


def logged(match):
    """The stored moves, spelt as the table lists them."""
    for stored in StoredMove.objects.filter(match=match):
        move = stored.move
        if "exchange" in move:
            yield stored.number, " ".join(["exchange", str(stored.seat), *move["exchange"]])
        else:
            target = ["{}-{}".format(*move["target"])] if "target" in move else []
            yield stored.number, " ".join([move["play"], str(stored.seat), *target])


class Player:
    def __init__(self, code, session):
        self.code, self.session = code, session
        self.shown = set()
        self.moves = self.connections = 0
        self.table = ""
        self.socket = None
        self.told = set()  # Messages without a table, such as refusals.

    @property
    def done(self):
        return attribute(self.table, "state") == "finished"

    def see(self, html):
        if "data-table" in html:
            moves = int(attribute(html, "move"))
            assert moves >= self.moves, "The table went back."
            self.table, self.moves = html[html.index("data-table") :], moves
            listed = re.findall(r'<li value="(\d+)" data-play="([^"]*)"', html)
            self.shown |= {(int(number), what) for number, what in listed}
        elif html.lstrip().startswith("<"):
            self.told.add(html)

    async def play(self, crowd):
        received, sent, decode = 0, (None, 0), Decoder()
        while not self.done:
            try:
                async with asyncio.timeout(1):  # In Python 3.11, wait_for can swallow a cancel.
                    self.see(decode.page_text(await self.socket.recv()))
                received += 1
            except TimeoutError:
                await self.socket.send(json.dumps({"ping": received}))
            on_turn = self.table and attribute(self.table, "turn") == attribute(self.table, "me")
            # A move that came to nothing is tried again, as by a person who taps again.
            fresh = sent[0] != self.moves or time.monotonic() - sent[1] > 1
            if on_turn and fresh and self.moves < crowd.up_to:
                sent = self.moves, time.monotonic()
                move = {"number": self.moves, "move": choose(self.table)}
                await self.socket.send(json.dumps(move))
                await self.socket.send(json.dumps({"ping": received}))


class Crowd:
    """Plays in a thread of its own, while the test does things to the server."""

    def __init__(self, url, players, *, up_to=MOVE_LIMIT, **options):
        self.url, self.players, self.options = url, players, options
        self.up_to = up_to  # Nobody moves in a match that has come this far.
        self.error = None

    @classmethod
    def at(cls, url, matches, **options):
        seats = [seat for match in matches for seat in match.seats.exclude(user=None)]
        return cls(
            url, [Player(seat.match.code, session_of(seat.user)) for seat in seats], **options
        )

    def __enter__(self):
        self._begun = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._run()), daemon=True)
        self._thread.start()
        self._begun.wait()
        return self

    def __exit__(self, *error):
        self._loop.call_soon_threadsafe(self._leaving.set)
        self._thread.join()

    def until(self, check, seconds=90):
        eventually(lambda: self.error or check(), seconds)
        if self.error:
            raise self.error

    def reach(self, move):
        self.until(
            lambda: all(one.done or (one.table and one.moves >= move) for one in self.players)
        )

    def finish(self):
        self.up_to = MOVE_LIMIT
        self.until(lambda: all(player.done for player in self.players), 240)

    def drop(self, players):
        """As a tunnel does: with no goodbye."""
        for player in players:
            if player.socket:
                self._loop.call_soon_threadsafe(player.socket.transport.abort)

    async def _run(self):
        self._loop, self._leaving = asyncio.get_running_loop(), asyncio.Event()
        self._begun.set()
        self._tasks = [asyncio.create_task(self._attend(player)) for player in self.players]
        await self._leaving.wait()

    async def _attend(self, player):
        chance = Random(player.session)
        try:
            while not player.done:
                with suppress(OSError, EOFError, WebSocketException):
                    async with connect(
                        f"ws{self.url.removeprefix('http')}/ws/m/{player.code}/",
                        origin=self.url,
                        additional_headers={"Cookie": f"sessionid={player.session}"},
                        proxy=None,
                        close_timeout=1,
                        **self.options,
                    ) as player.socket:
                        player.connections += 1
                        await player.play(self)
                await asyncio.sleep(chance.uniform(0.2, 1))
        except Exception as error:
            self.error = error
