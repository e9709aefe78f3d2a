"""Works out a match's next deadline: a bot's move, a timeout, or closing an idle table."""

from datetime import datetime, timedelta

from django.conf import settings

from games.matches import slow
from games.models import Match, Seat
from games.models.room import LONG_PAUSE

ABANDONED_AFTER = timedelta(days=7)
IDLE_AFTER = timedelta(minutes=2)
# With no turn clock, others may ask a bot to move for a player after IDLE_AFTER. In a room, this
# shorter wait applies if that player's tab is closed or hidden.
AWAY_AFTER = timedelta(seconds=30)
HURRIED_CLOCK = 10
# With "fast bots" on, bots wait this fraction of BOT_PAUSE: about one card animation.
FAST_BOTS_PAUSE = 1 / 3


def seconds_to_move(match: Match, seat: Seat) -> int | None:
    if match.clock is None or seat.played_by_bot:
        return None
    return HURRIED_CLOCK if seat.hurried_moves else match.clock


def next_deadline(match: Match, on_turn: Seat | None, now: datetime) -> datetime | None:
    if match.is_waiting:
        return now + match.time_control.table_waits
    if on_turn is None or match.turn_started_at is None:
        return None
    if on_turn.played_by_bot:
        # A bot waits twice BOT_PAUSE before the match's first move, so that pages can load.
        pause = FAST_BOTS_PAUSE if match.fast_bots else 1
        pauses = pause if match.move_count > (match.practice_from or 0) else 2
        return match.turn_started_at + timedelta(seconds=pauses * settings.BOT_PAUSE)
    if match.is_slow:
        return slow.next_deadline(match, now)
    seconds = seconds_to_move(match, on_turn)
    longest = LONG_PAUSE if match.policy.part_of_an_evening else ABANDONED_AFTER
    return match.turn_started_at + (timedelta(seconds=seconds) if seconds else longest)
