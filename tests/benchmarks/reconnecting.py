"""A seated page that retries, polls and backs off as static/js/connection.js does."""

import asyncio
import json
import random
import time
from contextlib import suppress
from urllib.parse import urlencode

from websockets.exceptions import WebSocketException

from tests.benchmarks.fetching import Fetcher
from tests.benchmarks.players import ACKNOWLEDGE_EVERY, CSRF_TOKEN, choose_move, fact, open_socket
from tests.deltas import Decoder

PATIENCE, LONGEST_SILENCE = 4, 9  # Seconds.
PATIENCE_TO_OPEN = PATIENCE_TO_POLL = 8
FIRST_POLL, POLL_EVERY = 2, 1.5
THINKING = 5
NO_ANSWER = (OSError, EOFError, WebSocketException)  # OSError includes TimeoutError.
FORM = {"Content-Type": "application/x-www-form-urlencoded", "X-CSRFToken": CSRF_TOKEN}


class ReconnectingPage:
    def __init__(self, server, code, session):
        self.server, self.code, self.session = server, code, session
        self.fetcher = Fetcher(server.port, session)
        self.table = self.digest = ""
        self.socket = self.silence = None  # Both are set while the socket works.
        self.offline = self.polling = False
        self.failures = self.failed_polls = self.received = 0
        self.busy_until = 0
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
            decode = Decoder()
            try:
                async for message in socket:
                    silence.reschedule(asyncio.get_running_loop().time() + LONGEST_SILENCE)
                    self.received += 1
                    self._apply(decode.page_text(message))
                    if self.received == 1:
                        self.socket, self.silence, self.offline = socket, silence, False
                        self.failures = self.failed_polls = 0
                    if self.received % ACKNOWLEDGE_EVERY == 1:
                        await self._send({"ping": self.received})
            finally:
                self.socket = self.silence = None
                socket.transport.close()

    def _drop(self):
        """The seconds until the next try."""
        self.offline |= self.received > 0
        self.received, self.digest = 0, ""
        self.failures += 1
        if not self.failed_polls:
            self._poll_after(0)
        return self._backoff(self.failures - 1, 0.4, 4 if self.offline else 30)

    def _backoff(self, failures, first, longest):
        pause = min(first * 2**failures, longest) * random.uniform(0.5, 1)
        return max(pause, self.busy_until - time.monotonic())

    async def _send(self, message):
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
            if answer and (seconds := int(answer.headers.get("retry-after", 0))):
                self.busy_until = time.monotonic() + seconds * random.uniform(1, 1.5)
            if answer and "x-digest" in answer.headers:
                self.digest, self.offline, self.failed_polls = answer.headers["x-digest"], False, 0
                self._apply(answer.text)
            elif not self.socket:
                self.offline, self.failed_polls = True, self.failed_polls + 1
            self.polling = False
            failed = self.failed_polls
            await asyncio.sleep(self._backoff(failed, POLL_EVERY, 8) if failed else POLL_EVERY)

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
