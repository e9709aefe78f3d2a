"""Finds a player's most common kind of mistake, in reviews that are already finished."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from accounts.models import User
from games.bots.review import Decision
from games.matches.reveal import reveal_games
from games.models import Match, Origin, StoredReview
from games.review.slips import Slip, slip_of
from games.rules import Cards, view

SEARCHED = 100  # How many of the player's latest matches are searched for reviews.
MOST_MATCHES = 20
# The most moves to replay for one page view: per match, and in all. Most matches have under 100.
LONGEST_MATCH, MOST_MOVES = 500, 2000
FEWEST_MISTAKES, FEWEST_MATCHES = 3, 2  # Anything less is not called a habit.


class Mistake(NamedTuple):
    slip: Slip
    code: str
    ruleset: str
    ended_at: datetime | None
    number: int
    hand: Cards


@dataclass(frozen=True, slots=True)
class Habit:
    slip: Slip
    mistakes: list[Mistake]  # From the latest match first.


def habit_of(player: User) -> Habit | None:
    """The player's most common kind of mistake, or the more serious in a tie. Queues no review."""
    by_slip = defaultdict(list)
    for code, seat, reviewed_at in _reviewed_seats(player):
        for mistake in _mistakes(code, seat, reviewed_at):
            by_slip[mistake.slip].append(mistake)
    slip = max(Slip, key=lambda slip: len(by_slip[slip]))
    mistakes = by_slip[slip]
    if len(mistakes) < FEWEST_MISTAKES or len({one.code for one in mistakes}) < FEWEST_MATCHES:
        return None
    return Habit(slip, mistakes)


def _reviewed_seats(player: User) -> list[tuple[str, int, datetime]]:
    """Return (match code, seat index, review time) for the player's latest reviewed matches."""
    # Lessons have no mistakes to find, so they must not use up the MOST_MATCHES that are read.
    seats = player.seats.exclude(match__origin=Origin.LESSON).order_by("-pk")
    latest = list(
        seats.values_list("match", "match__code", "match__move_count", "index")[:SEARCHED]
    )
    # Filtering on `state` in the query would make SQLite scan every finished review.
    reviews = StoredReview.objects.filter(pk__in=[match for match, *_ in latest])
    rows = reviews.values_list("pk", "state", "touched_at")
    done = {match: at for match, state, at in rows if state == StoredReview.State.DONE}
    chosen, moves_left = [], MOST_MOVES
    for match, code, moves, seat in latest:
        if match in done and moves <= min(LONGEST_MATCH, moves_left):
            chosen.append((code, seat, done[match]))
            moves_left -= moves
    return chosen[:MOST_MATCHES]


@lru_cache(maxsize=4096)
def _mistakes(code: str, seat: int, reviewed_at: datetime) -> tuple[Mistake, ...]:
    """`reviewed_at` is only a cache key, in case the match is reviewed again."""
    return tuple(_named_mistakes(Match.objects.get(code=code), seat))


def _named_mistakes(match: Match, seat: int) -> Iterator[Mistake]:
    # A review stores a "better" move only for a mistake. It never stores one for a move that the
    # player did not choose, such as a scripted opening move or one made on a timeout.
    stored = StoredReview.objects.values_list("result__decisions", flat=True).get(pk=match.pk)
    own = (Decision.from_json(one) for one in stored if one["seat"] == seat and one["better"])
    if not (by_number := {decision.number: decision for decision in own}):
        return
    games, _moved_by = reveal_games(match)
    for number, game in zip(range(1, max(by_number) + 1), games, strict=False):
        if (decision := by_number.get(number)) and decision.better:
            seen = view(game, seat)
            if slip := slip_of(seen, decision.move, decision.better):
                yield Mistake(slip, match.code, match.ruleset, match.ended_at, number, seen.hand)
