"""Quiet hours, in the browser's time zone, during which no push messages are sent."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

BEGIN, END = time(22), time(8)


def is_night(now: datetime, zone: str) -> bool:
    return not END <= now.astimezone(ZoneInfo(zone)).time() < BEGIN


def next_time(clock: time, now: datetime, zone: str) -> datetime:
    local = now.astimezone(ZoneInfo(zone))
    day = local.date() + timedelta(days=local.time() >= clock)
    return datetime.combine(day, clock, local.tzinfo).astimezone(UTC)
