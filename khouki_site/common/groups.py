"""The names of the channel layer's groups, and how the rest of the code sends to them.

A message says what has changed. It must never hold a hidden card, because every member gets it.
"""

import asyncio
from functools import partial

from asgiref.sync import async_to_sync
from channels.layers import BaseChannelLayer, get_channel_layer
from django.conf import settings
from django.db import transaction

from khouki_site.common.channel_layers import THIS_PROCESS_ONLY, Message

LOBBY = "lobby"

_server_loop: asyncio.AbstractEventLoop | None = None
_sending: set[asyncio.Task[None]] = set()  # Stops running tasks being garbage-collected.


def of_match(match_id: int) -> str:
    return f"match.{match_id}"


def of_room(room_id: int) -> str:
    return f"room.{room_id}"


def of_user(user_id: int) -> str:
    return f"user.{user_id}"


def of_tournament(tournament_id: int) -> str:
    return f"tournament.{tournament_id}"


def send_on_commit(group: str, message: Message) -> None:
    """Send the message to the channel layer group once the current transaction has committed."""
    transaction.on_commit(partial(_send_from_thread, group, message))


async def send_locally(group: str, message: Message) -> None:
    """Send to the group's members in this process only. Use it in jobs that every process runs."""
    await layer().group_send(group, message | {THIS_PROCESS_ONLY: True})


def send_on_running_loop() -> None:
    """Record the server's event loop at startup, so that threads can send group messages on it."""
    global _server_loop
    _server_loop = asyncio.get_running_loop()


def layer() -> BaseChannelLayer:
    found = get_channel_layer()
    assert found is not None, "CHANNEL_LAYERS is not set."
    return found


def _send_from_thread(group: str, message: Message) -> None:
    if _server_loop:
        # Unlike async_to_sync, this does not wait, so a slow Redis cannot delay the next move.
        _server_loop.call_soon_threadsafe(_start_sending, group, message)
    elif settings.REDIS_URL:  # A management command can reach the server only through Redis.
        async_to_sync(layer().group_send)(group, message)


def _start_sending(group: str, message: Message) -> None:
    _sending.add(task := asyncio.create_task(layer().group_send(group, message)))
    task.add_done_callback(_sending.discard)
