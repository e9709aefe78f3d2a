"""Plays a challenge with the normal bot in the player's seat, to measure how hard it is."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from games.bots import Level, choose_move
from games.rules import FairShuffle, Game, view
from games.stages.stage import Challenge


def tries(challenge: Challenge, *, count: int, seed: int) -> Iterator[list[Game]]:
    """Play the challenge `count` times. Yield each game as a list of all its positions."""
    levels = (Level.NORMAL, *(rival.level for rival in challenge.rivals))
    for number in range(count):
        rng = Random(f"{seed}:{challenge.number}:{number}")
        game = replace(challenge.opening(rng).replay(), shuffle=FairShuffle(rng.randbytes(32)))
        games = [game]
        while game.turn is not None and not game.over:
            game = game.after(choose_move(levels[game.turn], view(game, game.turn), rng))
            games.append(game)
        yield games
