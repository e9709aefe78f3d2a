"""The channel layers: one for a single process, and one that joins processes through Redis.

Both deliver a message at most once, and must be used from the event loop only.
"""

import asyncio
import logging
import secrets
from contextlib import suppress
from itertools import count
from typing import Any
from weakref import WeakValueDictionary

from channels.exceptions import ChannelFull
from channels.layers import BaseChannelLayer

from khouki_site.common import counters

Message = dict[str, Any]
THIS_PROCESS_ONLY = "this_process_only"  # Messages with this key are not sent to Redis.

logger = logging.getLogger(__name__)


class _Channel:
    """A bounded queue with one reader. An asyncio.Queue would take 3 kB more for every socket."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._messages: list[Message] = []
        self._reader: asyncio.Future[None] | None = None

    def put(self, message: Message) -> bool:
        """Return False, and drop the message, if the channel is full."""
        if has_room := len(self._messages) < self._capacity:
            self._messages.append(message)
        if self._reader and not self._reader.done():
            self._reader.set_result(None)
        return has_room

    async def get(self) -> Message:
        if not self._messages:
            self._reader = asyncio.get_running_loop().create_future()
            await self._reader
        return self._messages.pop(0)


class LocalChannelLayer(BaseChannelLayer):
    """Replaces InMemoryChannelLayer, which scans all its channels and groups for every message.

    A group's members get the same message object, so handlers must not modify it.
    """

    extensions = ["groups"]

    def __init__(self, capacity: int = 100) -> None:
        super().__init__(capacity=capacity)
        self._numbers = count()
        self._groups: dict[str, dict[str, _Channel]] = {}
        # Weak references free a channel once it is in no group and nobody is waiting on it.
        self._queues: WeakValueDictionary[str, _Channel] = WeakValueDictionary()

    async def new_channel(self) -> str:
        return f"page.{next(self._numbers)}"  # Other processes never see channel names.

    async def send(self, channel: str, message: Message) -> None:
        if not self._queue_of(channel).put(message):
            raise ChannelFull(channel)

    async def receive(self, channel: str) -> Message:
        return await self._queue_of(channel).get()

    async def group_add(self, group: str, channel: str) -> None:
        self._groups.setdefault(group, {})[channel] = self._queue_of(channel)

    async def group_discard(self, group: str, channel: str) -> None:
        members = self._groups.get(group, {})
        members.pop(channel, None)
        if not members:
            self._groups.pop(group, None)

    async def group_send(self, group: str, message: Message) -> None:
        counters.GROUP_MESSAGES.inc()
        for queue in self._groups.get(group, {}).values():
            queue.put(message)  # The layer specification says to skip a full channel silently.

    def _queue_of(self, channel: str) -> _Channel:
        if (queue := self._queues.get(channel)) is None:
            queue = self._queues[channel] = _Channel(self.capacity)
        return queue


class RedisRelayChannelLayer(LocalChannelLayer):
    """Delivers a group message in this process first, and then to other processes through Redis.

    channels_redis on its own would fail every socket while Redis is down.
    """

    def __init__(self, **redis_config: Any) -> None:
        from channels_redis.pubsub import RedisPubSubChannelLayer

        super().__init__()
        self._redis = RedisPubSubChannelLayer(**redis_config)
        self._process_id = secrets.token_hex(4)
        self._listener: asyncio.Task[None] | None = None
        self._changed_groups: set[str] = set()  # Groups whose Redis subscription needs updating.
        self._has_changed_groups = asyncio.Event()

    async def group_add(self, group: str, channel: str) -> None:
        await super().group_add(group, channel)
        self._note_change(group)

    async def group_discard(self, group: str, channel: str) -> None:
        await super().group_discard(group, channel)
        self._note_change(group)

    async def group_send(self, group: str, message: Message) -> None:
        await super().group_send(group, message)
        if THIS_PROCESS_ONLY not in message:
            envelope = {"group": group, "message": message, "sender": self._process_id}
            with suppress(Exception):  # If Redis is down, other processes' sweeps find the change.
                async with asyncio.timeout(1):
                    await self._redis.group_send(group, envelope)

    def _note_change(self, group: str) -> None:
        self._changed_groups.add(group)
        self._has_changed_groups.set()
        if self._listener is None:
            self._listener = asyncio.create_task(self._listen())

    async def _listen(self) -> None:
        """Receive other processes' messages from Redis, for groups with a member in this one."""
        while True:
            self._changed_groups = set(self._groups)
            try:
                channel = await self._redis.new_channel()
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._update_subscriptions(channel))
                    tasks.create_task(self._deliver_from(channel))
            except Exception as error:
                logger.warning("Cannot receive from Redis: %r", error)
                await asyncio.sleep(2)

    async def _update_subscriptions(self, channel: str) -> None:
        while True:
            self._has_changed_groups.clear()
            while self._changed_groups:
                if (group := self._changed_groups.pop()) in self._groups:
                    await self._redis.group_add(group, channel)
                else:
                    await self._redis.group_discard(group, channel)
            await self._has_changed_groups.wait()

    async def _deliver_from(self, channel: str) -> None:
        while True:
            envelope = await self._redis.receive(channel)
            if envelope["sender"] != self._process_id:
                await super().group_send(envelope["group"], envelope["message"])
