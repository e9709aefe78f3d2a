from itertools import islice

from accounts.models import User
from games.matches.reveal import reveal_games
from games.models import Match
from games.path.progress import Progress
from games.rules import Game
from games.stages import Lesson, Stage

NEW_FOR_MATCHES = 5  # A player with fewer matches than this is new, and is offered lessons.
LEFT_AFTER_MATCHES = 3  # Stop offering stages after this many non-path matches in a row.


def stage_to_continue(user: User | None) -> Stage | None:
    """Return the next stage of a player who is new, or has lately been on the path."""
    latest: list[int | None] = []
    if user:
        latest += user.seats.order_by("-pk").values_list("match__stage_number", flat=True)[
            :NEW_FOR_MATCHES
        ]
    is_on_the_path = any(latest[:LEFT_AFTER_MATCHES])
    if not is_on_the_path and len(latest) == NEW_FOR_MATCHES:
        return None
    stage = Progress.of(user).next_stage
    return stage if is_on_the_path or isinstance(stage, Lesson) else None


def games_of_the_try(match: Match) -> list[Game]:
    """Return a finished stage match's game states: where the player began, and after each move."""
    games, _moved_by = reveal_games(match)
    return list(islice(games, match.practice_from, None))
