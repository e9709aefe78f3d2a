"""Hints that something changed, for the hub of every process. Losing one costs a second."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.conf import settings
from django.db import transaction

GROUP = "announcements"
Topic = Literal["match", "room", "user", "lobby"]
Announcement = dict[str, Any]

logger = logging.getLogger(__name__)


@dataclass
class _Listener:
    loop: asyncio.AbstractEventLoop
    hear: Callable[[Announcement], None]
    sending: set[asyncio.Task[None]] = field(default_factory=set)

    def send(self, announcement: Announcement) -> None:
        if not settings.REDIS_URL:  # There is no other process to tell.
            self.hear(announcement)
            return
        task = self.loop.create_task(_send(announcement))
        self.sending.add(task)
        task.add_done_callback(self.sending.discard)


_listener: _Listener | None = None


def announce(topic: Topic, pk: int = 0, version: int = 0) -> None:
    """Tell every hub, once the transaction has committed."""
    announcement = {"type": "announcement", "topic": topic, "pk": pk, "version": version}
    transaction.on_commit(lambda: _publish(announcement))


async def listen(hear: Callable[[Announcement], None]) -> None:
    """Pass every announcement to `hear`, until cancelled."""
    global _listener
    _listener = _Listener(asyncio.get_running_loop(), hear)
    if not settings.REDIS_URL:
        await asyncio.Event().wait()
    layer = get_channel_layer()
    assert layer is not None
    while True:
        try:
            channel = await layer.new_channel()
            await layer.group_add(GROUP, channel)
            while True:
                hear(await layer.receive(channel))
        except Exception as error:
            logger.warning("Cannot hear announcements: %r", error)
            await asyncio.sleep(2)


def _publish(announcement: Announcement) -> None:
    if _listener is not None:
        # The hub belongs to its loop, and a slow Redis must not hold up a move.
        _listener.loop.call_soon_threadsafe(_listener.send, announcement)
    elif settings.REDIS_URL:
        async_to_sync(_send)(announcement)


async def _send(announcement: Announcement) -> None:
    layer = get_channel_layer()
    assert layer is not None
    try:
        async with asyncio.timeout(1):
            await layer.group_send(GROUP, announcement)
    except Exception:  # Redis is away: this process still hears, and the others' sweeps catch up.
        if _listener is not None:
            _listener.hear(announcement)
