"""Sockets that open while the server has no thread for them."""

import asyncio
import threading
from contextlib import asynccontextmanager

import pytest
from asgiref.sync import async_to_sync

from games.live.connection import Close
from games.live.middleware import OPENINGS
from khouki_site.common import lanes
from khouki_site.common.lanes import Lane
from tests.live import ADDRESS, communicator
from tests.matches import dealt, people

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def lane(monkeypatch, settings):
    settings.CHANNEL_LAYERS = {"default": {"BACKEND": "tests.live.RecordingLayer"}}
    monkeypatch.setattr(lanes, "REQUESTS", Lane("test", threads=1, max_wait=20))
    return lanes.REQUESTS


@asynccontextmanager
async def busy(lane):
    gate = threading.Event()
    holding = asyncio.create_task(lane.run(gate.wait))
    await asyncio.sleep(0)
    try:
        yield
    finally:
        gate.set()
        await holding


async def open_socket(match):
    page = communicator(f"/ws/m/{match.code}/")
    await page.send_input({"type": "websocket.connect"})
    return page


async def leave(page):
    await page.send_input({"type": "websocket.disconnect", "code": 1006})
    await page.wait(20)


def test_only_a_handshake_that_is_served_counts_against_its_address(lane):
    match = dealt(*people(2))

    async def give_up_then_be_refused_then_get_in():
        async with busy(lane):
            await leave(await open_socket(match))
            lane.max_wait = 0.01
            refused = await open_socket(match)
            assert (await refused.receive_output(20))["code"] == Close.TRY_AGAIN_LATER
            await leave(refused)
        served = await open_socket(match)
        assert (await served.receive_output(20))["type"] == "websocket.accept"
        await leave(served)

    async_to_sync(give_up_then_be_refused_then_get_in)()
    uses_before_this_one = OPENINGS.increment(ADDRESS) - 1
    assert uses_before_this_one == 1
