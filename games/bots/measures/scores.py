"""Checks that stronger bots get higher skill scores in the review, but not higher luck scores."""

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
    levels = rng.choices(list(Level), k=seats)
    return zip(levels, review_record(play_record(levels, rng, ruleset)).scores, strict=True)
