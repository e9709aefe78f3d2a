"""The background job that sends push messages.

When a notification is created, its recipient is noted in memory for this job to pick up later.
Each push service (Google's, Apple's and so on) has its own task and threads, so a service that
hangs blocks neither a lane nor another service.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from functools import cache, partial
from typing import Any

from django.utils import timezone

from games.inbox.models import Notification
from games.push import endpoints, posting, queue
from khouki_site.common import counters, lanes

AT_ONCE = 8  # The maximum number of concurrent requests to one push service.
MOST_NOTED = 10_000
NOTES_A_ROUND = 500
# How often to poll the database for messages left by another process or from before a restart.
LOOK_EVERY = timedelta(minutes=1)

logger = logging.getLogger(__name__)


class Sender:
    def __init__(self) -> None:
        self._noted: deque[tuple[int, bool]] = deque(maxlen=MOST_NOTED)
        self._serving: dict[str, asyncio.Task[None]] = {}
        self._next_look: datetime | None = None

    def note(self, *, lines: Iterable[Notification], **signal: Any) -> None:
        """Signal receiver: note who has new notifications. It runs no query, so no move waits."""
        if endpoints.push_is_offered():
            self._noted.extend((line.user_id, line.kind.urgent) for line in lines)

    async def send_due(self) -> None:
        if not endpoints.push_is_offered():
            return
        for service in [service for service, task in self._serving.items() if task.done()]:
            self._next_look = None
            self._serving.pop(service).result()  # Re-raise a task's error for the job loop to log.
        await self._mark_noted()
        now = timezone.now()
        if self._next_look and now < self._next_look <= now + LOOK_EVERY:
            return
        self._next_look = now + LOOK_EVERY
        for service, moment in (await lanes.BACKGROUND.run(queue.next_due)).items():
            if moment > now:
                self._next_look = min(self._next_look, moment)
            elif service not in self._serving:
                self._serving[service] = asyncio.create_task(_serve(service))

    async def _mark_noted(self) -> None:
        notes = [self._noted.popleft() for _ in range(min(len(self._noted), NOTES_A_ROUND))]
        if not notes:
            return
        urgency = dict(sorted(notes))  # Maps each user to True if any notification is urgent.
        if users := await lanes.BACKGROUND.run(partial(queue.subscribed_among, urgency)):
            wanted = {user: urgency[user] for user in users}
            await lanes.write_in_background(partial(queue.mark_due, wanted))
            self._next_look = None


async def _serve(service: str) -> None:
    while due := await lanes.BACKGROUND.run(partial(queue.due, service, most=AT_ONCE)):
        claimed = await lanes.write_in_background(partial(queue.claim, due))
        answers = await asyncio.gather(*map(_send, claimed))
        # One transaction per result, so that a player's move never waits long for the database.
        for delivery, answer in zip(claimed, answers, strict=True):
            await lanes.write_in_background(partial(queue.settle, delivery, answer))


async def _send(delivery: queue.Delivery) -> posting.Answer | None:
    if delivery.message is None:
        return None
    service = delivery.subscription.service
    answer = await asyncio.get_running_loop().run_in_executor(
        _threads(service), posting.post, delivery.subscription, delivery.message
    )
    counters.PUSHES.labels(answer.outcome).inc()
    if answer.outcome == posting.Outcome.REFUSED:
        logger.warning("The push service %s refused a message", service)
    return answer


@cache
def _threads(service: str) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(AT_ONCE, thread_name_prefix=f"push {service}")


sender = Sender()
