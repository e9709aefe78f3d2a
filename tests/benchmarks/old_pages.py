"""A seated page of release 1.0.0, which retries and polls as that release's connection.js does."""

import asyncio
import json
import random
from contextlib import suppress
from urllib.parse import urlencode

from websockets.exceptions import WebSocketException

from tests.benchmarks.fetching import Fetcher
from tests.benchmarks.players import CSRF_TOKEN, choose_move, fact, open_socket

HEARTBEAT = PATIENCE = 4  # Seconds.
PATIENCE_TO_OPEN = PATIENCE_TO_POLL = 8
FIRST_POLL, POLL_EVERY = 2, 1.5
THINKING = 5
NO_ANSWER = (OSError, EOFError, WebSocketException)  # OSError includes TimeoutError.
FORM = {"Content-Type": "application/x-www-form-urlencoded", "X-CSRFToken": CSRF_TOKEN}


class OldPage:
    def __init__(self, server, code, session):
        self.server, self.code, self.session = server, code, session
        self.fetcher = Fetcher(server.port, session)
        self.table = self.digest = ""
        self.socket = self.silence = None  # Both are set while the socket works.
        self.offline = self.polling = False
        self.failures = self.received = 0
        self.poll_timer = self.move_timer = None

    async def stay_open(self):
        """Until it is cancelled."""
        try:
            async with asyncio.TaskGroup() as self.tasks:
                self._poll_after(FIRST_POLL)
                while True:
                    with suppress(*NO_ANSWER):
                        await self._listen()
                    await asyncio.sleep(self._drop())
        finally:
            self.fetcher.close()

    async def _listen(self):
        async with asyncio.timeout(PATIENCE_TO_OPEN) as silence:
            socket = await open_socket(self.server, f"/ws/m/{self.code}/", self.session)
            pinging = None
            try:
                async for message in socket:
                    silence.reschedule(None)
                    self.received += 1
                    self._apply(message)
                    if self.received == 1:
                        self.socket, self.silence = socket, silence
                        self.failures, self.offline = 0, False
                        pinging = self.tasks.create_task(self._ping())
            finally:
                self.socket = self.silence = None
                socket.transport.close()
                if pinging:
                    pinging.cancel()

    def _drop(self):
        """The seconds until the next try."""
        self.offline |= self.received > 0
        self.received, self.digest = 0, ""
        backoff = min(0.4 * 2**self.failures, 4 if self.offline else 30)
        self.failures += 1
        self._poll_after(0)
        return backoff * random.uniform(0.5, 1)

    async def _ping(self):
        while True:
            await self._send({"ping": self.received})
            await asyncio.sleep(HEARTBEAT)

    async def _send(self, message):
        if self.silence.when() is None:
            self.silence.reschedule(asyncio.get_running_loop().time() + PATIENCE)
        with suppress(*NO_ANSWER):
            await self.socket.send(json.dumps(message))

    def _poll_after(self, seconds):
        if not self.polling:  # A poll under way sets the timer when it ends.
            if self.poll_timer:
                self.poll_timer.cancel()
            self.poll_timer = self.tasks.create_task(self._poll(seconds))

    async def _poll(self, delay):
        await asyncio.sleep(delay)
        while not self.socket:
            self.polling, answer = True, None
            with suppress(*NO_ANSWER):
                async with asyncio.timeout(PATIENCE_TO_POLL):
                    answer = await self.fetcher.fetch(f"/m/{self.code}/poll/?have={self.digest}")
            if answer and "x-digest" in answer.headers:
                self.digest, self.offline = answer.headers["x-digest"], False
                self._apply(answer.text)
            elif not self.socket:
                self.offline = True
            self.polling = False
            await asyncio.sleep(POLL_EVERY)

    def _apply(self, html):
        if "data-turn=" not in html:
            return
        if self.table and int(fact(html, "move")) < int(fact(self.table, "move")):
            return  # A slow answer does not take the table back.
        self.table = html
        if self._is_on_turn and (self.move_timer is None or self.move_timer.done()):
            self.move_timer = self.tasks.create_task(self._take_turn())

    @property
    def _is_on_turn(self):
        return fact(self.table, "turn") == fact(self.table, "me")

    async def _take_turn(self):
        """The player thinks, and then tries every second until the table shows the move."""
        await asyncio.sleep(THINKING * random.uniform(0.5, 1.5))
        while self._is_on_turn:
            move = {"number": int(fact(self.table, "move")), "move": choose_move(self.table)}
            if self.socket:
                await self._send(move)
            elif not self.offline:
                body = urlencode({"message": json.dumps(move)})
                with suppress(*NO_ANSWER):
                    await self.fetcher.fetch(f"/m/{self.code}/move/", FORM, body)
            await asyncio.sleep(1)
