"""Hints that something changed, for the hub of every process. Losing one costs a second.

With Redis, each match has a channel of its own, which only processes that show it listen to.
"""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal

from asgiref.sync import async_to_sync
from channels.layers import BaseChannelLayer, get_channel_layer
from django.conf import settings
from django.db import transaction

# "match" is a new version of a match, and "room" a change in its chat or its visitors.
Topic = Literal["match", "room", "user", "lobby"]
Announcement = dict[str, Any]

EVERYONE = "announcements"
logger = logging.getLogger(__name__)


class _Listener:
    """This process's end of the announcements. It belongs to the event loop."""

    def __init__(self, hear: Callable[[Announcement], None]) -> None:
        self.loop, self.hear = asyncio.get_running_loop(), hear
        self.name = secrets.token_hex(4)
        self.groups_changed = asyncio.Event()
        self._sending: set[asyncio.Task[None]] = set()

    def publish(self, announcement: Announcement) -> None:
        self.hear(announcement)
        if settings.REDIS_URL:
            task = self.loop.create_task(_send(announcement | {"sender": self.name}))
            self._sending.add(task)
            task.add_done_callback(self._sending.discard)

    async def receive_from_others(self) -> None:
        layer = _layer()
        channel = await layer.new_channel()
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._keep_subscribed(layer, channel))
            while True:
                if (announcement := await layer.receive(channel)).get("sender") != self.name:
                    self.hear(announcement)

    async def _keep_subscribed(self, layer: BaseChannelLayer, channel: str) -> None:
        joined: set[str] = set()
        while True:
            self.groups_changed.clear()
            for group in _groups - joined:
                await layer.group_add(group, channel)
                joined.add(group)
            for group in joined - _groups:
                await layer.group_discard(group, channel)
                joined.remove(group)
            await self.groups_changed.wait()


_listener: _Listener | None = None
_groups = {EVERYONE}


def announce(topic: Topic, pk: int = 0, version: int = 0, **details: Any) -> None:
    """Tell every hub that cares, once the transaction has committed."""
    announcement = {"type": "announcement", "topic": topic, "pk": pk, "version": version}
    transaction.on_commit(lambda: _publish(announcement | details))


def follow(match_id: int, *, following: bool = True) -> None:
    """Start or stop hearing of this match from other processes."""
    (_groups.add if following else _groups.discard)(_group_of(match_id))
    if _listener:
        _listener.groups_changed.set()


async def listen(hear: Callable[[Announcement], None]) -> None:
    """Pass announcements to `hear`, until cancelled."""
    global _listener
    _listener = _Listener(hear)
    if not settings.REDIS_URL:
        await asyncio.Event().wait()
    while True:
        try:
            await _listener.receive_from_others()
        except Exception as error:
            logger.warning("Cannot hear announcements: %r", error)
            await asyncio.sleep(2)


def _publish(announcement: Announcement) -> None:
    if _listener is not None:
        # The hub belongs to its loop, and a slow Redis must not hold up a move.
        _listener.loop.call_soon_threadsafe(_listener.publish, announcement)
    elif settings.REDIS_URL:
        async_to_sync(_send)(announcement)


async def _send(announcement: Announcement) -> None:
    is_of_a_match = announcement["topic"] in ("match", "room")
    group = _group_of(announcement["pk"]) if is_of_a_match else EVERYONE
    with suppress(Exception):  # Redis is down. The other processes' sweeps catch up.
        async with asyncio.timeout(1):
            await _layer().group_send(group, announcement)


def _group_of(match_id: int) -> str:
    return f"match.{match_id}"


def _layer() -> BaseChannelLayer:
    layer = get_channel_layer()
    assert layer is not None
    return layer
