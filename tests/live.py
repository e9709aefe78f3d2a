"""The site's consumers and channel layer in this process, through Channels' WebsocketCommunicator.

No job runs unless a test runs it, so the sweep cannot hide a lost group message.
"""

import asyncio
import json
import re
from contextlib import contextmanager
from unittest.mock import patch

import pytest
from channels.testing import WebsocketCommunicator

from games.live.sweep import Sweep
from khouki_site.common import groups, lanes
from khouki_site.common.channel_layers import LocalChannelLayer
from tests.deltas import Decoder
from tests.servers import cookies_of

ADDRESS = "127.0.0.1"


class RecordingLayer(LocalChannelLayer):
    def __init__(self):
        super().__init__()
        self.sent = []

    async def group_send(self, group, message):
        self.sent.append((group, message))
        await super().group_send(group, message)


def communicator(path, cookies=""):
    from khouki_site.asgi import router  # It lists the static files, once they are collected.

    headers = {"host": "localhost", "origin": "http://localhost", "cookie": cookies}
    socket = WebsocketCommunicator(
        router, path, [(k.encode(), v.encode()) for k, v in headers.items()]
    )
    socket.scope["client"] = [ADDRESS, 50_000]
    return socket


class Page:
    def __init__(self, live, socket):
        self.live, self.socket, self._decode = live, socket, Decoder()
        self.raw, self.heard, self.close_code = [], [], None  # `heard` has the deltas decoded.

    def send(self, message):
        as_text = message if isinstance(message, str | bytes) else json.dumps(message)
        field = "bytes" if isinstance(as_text, bytes) else "text"
        self.live.run(self.socket.send_input({"type": "websocket.receive", field: as_text}))

    def close(self):
        self.live.pages.remove(self)
        self.live.run(self.socket.disconnect(timeout=20))

    def saw(self, attribute):
        """The attribute's values, in the order in which they were sent."""
        return re.findall(f'{attribute}="(.*?)"', "".join(self.heard))

    def read(self):
        while not self.socket.output_queue.empty():
            message = self.socket.output_queue.get_nowait()
            if message["type"] == "websocket.close":
                self.close_code = message.get("code", 1000)
            elif text := message.get("text"):
                self.raw.append(text)
                self.heard.append(self._decode.page_text(text))


class Live:
    def __init__(self, runner):
        self.runner, self.pages, self._sweep = runner, [], Sweep()

    def open(self, subject=None, user=None, **cookies):
        """The page of a match, of a tournament, or of the lobby."""
        path = f"/ws{subject.get_absolute_url() if subject else '/lobby/'}"
        self.pages.append(page := Page(self, communicator(path, cookies_of(user, **cookies))))
        self.run(page.socket.send_input({"type": "websocket.connect"}))
        return page

    def run(self, work):
        self.runner.run(work)
        self.settle()

    def settle(self):
        """Deliver the messages that services have sent, and wait until nothing more happens."""
        self.runner.run(_until_idle())
        for page in self.pages:
            page.read()

    def sweep(self):
        self.run(self._sweep.run())

    def disconnect_all(self):
        for page in list(self.pages):
            if page.socket.future.done():
                self.pages.remove(page)
            else:
                page.close()


async def _until_idle():
    idle_turns = 0
    while idle_turns < 30:  # A message takes about ten turns of the loop to reach a socket.
        is_working = any(lane._running for lane in lanes.ALL)
        idle_turns = 0 if is_working else idle_turns + 1
        await asyncio.sleep(0.001 if is_working else 0)


@contextmanager
def losing_messages():
    with patch.object(groups, "_send_from_thread") as lost:
        yield
    lost.assert_called()


@pytest.fixture
def live(transactional_db, settings, monkeypatch):
    settings.CHANNEL_LAYERS = {"default": {"BACKEND": "tests.live.RecordingLayer"}}
    monkeypatch.setattr("games.live.tables._reader._one_at_a_time", asyncio.Lock())
    monkeypatch.setattr("games.lobby.broadcast.STALE_AFTER", 0)
    with asyncio.Runner() as runner:
        monkeypatch.setattr(groups, "_server_loop", runner.get_loop())
        yield (live := Live(runner))
        live.disconnect_all()
