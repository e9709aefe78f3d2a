"""Results against bots, for records and badges."""

from unittest.mock import patch

from django.utils import timezone

from games.bots import Level
from games.matches import tables, turns
from games.models import Match, Seat
from games.rules import CLASSIC, Exchange
from tests.matches import play_out


def beat_bot(user, level=Level.EASY, size=2):
    """A real match, in which the bots only ever exchange."""
    with patch.object(turns, "choose_move", lambda level, view, rng: Exchange(view.hand)):
        return play_out(tables.play_bot(user=user, level=level, size=size, ruleset=CLASSIC))


def result_of(user, *others, won=True, **fields):
    """Only the rows of a finished match. Each of the others is a user, or a bot's level."""
    match = Match.objects.create(
        state=Match.State.FINISHED, size=1 + len(others), ended_at=timezone.now(), **fields
    )
    Seat.objects.create(match=match, index=0, user=user, place=1 if won else 2)
    for index, other in enumerate(others, start=1):
        holder = {"bot": other} if isinstance(other, Level) else {"user": other}
        place = 1 if index == 1 and not won else 2
        Seat.objects.create(match=match, index=index, place=place, **holder)
    return match
