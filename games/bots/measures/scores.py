"""Whether luck favours no level, and skill tells the levels apart."""

from collections.abc import Iterator
from random import Random

from games.bots.arena import play_record
from games.bots.levels import Level
from games.bots.review import SeatScore
from games.bots.review.analysis import review_record
from games.rules import Ruleset


def scores_of_a_game(
    seats: int, rng: Random, ruleset: Ruleset
) -> Iterator[tuple[Level, SeatScore]]:
    """The review's scores for a fresh game in which each seat's level is drawn at random."""
    levels = rng.choices(list(Level), k=seats)
    return zip(levels, review_record(play_record(levels, rng, ruleset)).scores, strict=True)
