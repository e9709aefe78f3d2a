"""Many HTTP requests at a real server on loopback, each on a connection of its own."""

import asyncio
import re
import time
from collections import Counter
from contextlib import contextmanager
from itertools import cycle
from threading import Event, Thread
from typing import NamedTuple
from urllib.parse import urlencode

from tests.probes import CSRF

LONGEST = 240  # Seconds after which a flood ends by itself.


class Outcome(NamedTuple):
    status: int | str  # Or the name of the error that came instead of an answer.
    has_retry_after: bool = False


def request(path, form=None, *, session=""):
    body = urlencode(form or {})
    return (
        f"{'GET' if form is None else 'POST'} {path} HTTP/1.1\r\n"
        "Host: 127.0.0.1\r\nConnection: close\r\nAccept-Encoding: gzip\r\n"
        f"Cookie: csrftoken={CSRF}; sessionid={session}\r\nX-CSRFToken: {CSRF}\r\n"
        "Content-Type: application/x-www-form-urlencoded\r\n"
        f"Content-Length: {len(body)}\r\n\r\n{body}"
    ).encode()


class Flood:
    """Sends these requests in turn, from a thread, for as long as a `with` block lasts."""

    def __init__(self, server, requests, *, patience=120):
        self.port, self.patience, self._requests = server.port, patience, cycle(requests)
        self._outcomes = []

    @property
    def outcomes(self):
        return Counter(self._outcomes.copy())

    def from_clients(self, clients, *, pause=0):
        """Closed loop: each client waits for its answer."""

        async def client(goes_on):
            while goes_on():
                await self._send()
                await asyncio.sleep(pause)

        async def run(goes_on):
            await asyncio.gather(*(client(goes_on) for _ in range(clients)))

        return self._in_a_thread(run)

    def at_rate(self, per_second):
        """Open loop: requests arrive whether or not the earlier ones were answered."""

        async def run(goes_on):
            due = time.monotonic()
            async with asyncio.TaskGroup() as sending:
                while goes_on():
                    while due <= time.monotonic():
                        sending.create_task(self._send())
                        due += 1 / per_second
                    await asyncio.sleep(0.01)

        return self._in_a_thread(run)

    @contextmanager
    def _in_a_thread(self, run):
        over, end = Event(), time.monotonic() + LONGEST
        sending = run(lambda: not over.is_set() and time.monotonic() < end)
        thread = Thread(target=asyncio.run, args=[sending], daemon=True)
        thread.start()
        try:
            yield self
            assert time.monotonic() < end, "The flood ended before the test did."
        finally:
            over.set()
            thread.join()

    async def _send(self):
        writer = None
        try:
            async with asyncio.timeout(self.patience):
                reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
                writer.write(next(self._requests))
                head = await reader.readuntil(b"\r\n\r\n")
                await reader.read()
            outcome = Outcome(int(head[9:12]), bool(re.search(rb"(?i)\nretry-after: \d", head)))
        except (OSError, EOFError) as error:
            outcome = Outcome(type(error).__name__)
        finally:
            if writer:
                writer.close()
        self._outcomes.append(outcome)
