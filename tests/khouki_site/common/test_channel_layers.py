import asyncio

import pytest
from channels.exceptions import ChannelFull
from django.conf import settings

from khouki_site.common.channel_layers import (
    THIS_PROCESS_ONLY,
    LocalChannelLayer,
    RedisRelayChannelLayer,
)


async def member_of(layer, group):
    await layer.group_add(group, channel := await layer.new_channel())
    return channel


def test_a_member_that_does_not_read_keeps_a_bounded_queue_and_holds_nobody_up():
    async def run():
        layer = LocalChannelLayer(capacity=3)
        stuck, reading = [await member_of(layer, "match.1") for _ in range(2)]
        for number in range(10):
            await layer.group_send("match.1", {"number": number})
            assert await layer.receive(reading) == {"number": number}
        with pytest.raises(ChannelFull):
            await layer.send(stuck, {})
        assert [(await layer.receive(stuck))["number"] for _ in range(3)] == [0, 1, 2]

    asyncio.run(run())


def test_a_channel_is_freed_with_its_unread_messages_when_it_leaves_its_last_group():
    async def run():
        layer = LocalChannelLayer()
        channel = await member_of(layer, "match.1")
        await layer.group_send("match.1", {})
        await layer.group_discard("match.1", channel)
        assert (layer._groups, len(layer._queues)) == ({}, 0)

    asyncio.run(run())


@pytest.mark.cluster
def test_redis_carries_a_message_to_other_processes_unless_it_is_marked_as_local():
    async def run():
        config = settings.CHANNEL_LAYERS["default"]["CONFIG"]
        here, there = RedisRelayChannelLayer(**config), RedisRelayChannelLayer(**config)
        ours, theirs = await member_of(here, "lobby"), await member_of(there, "lobby")
        arrival, sent = asyncio.create_task(there.receive(theirs)), 0
        while not arrival.done():  # Until the other process has subscribed.
            await here.group_send("lobby", {"local": True, THIS_PROCESS_ONLY: True})
            await here.group_send("lobby", {"local": False})
            assert [(await here.receive(ours))["local"] for _ in range(2)] == [True, False]
            await asyncio.sleep(0.05)
            assert (sent := sent + 1) < 400
        assert arrival.result() == {"local": False}

    asyncio.run(run())
