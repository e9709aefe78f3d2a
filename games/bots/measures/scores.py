"""Checks that the review's skill score separates the bot levels and its luck score does not."""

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
    """Play a game between bots of random levels, and return each level with its review score."""
    levels = rng.choices(list(Level), k=seats)
    return zip(levels, review_record(play_record(levels, rng, ruleset)).scores, strict=True)
