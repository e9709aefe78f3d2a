"""Plays bots against each other under the real rules. Levels are given in seat order."""

from collections.abc import Iterator, Sequence
from random import Random

from games.bots.levels import Level, choose_move
from games.rules import DECK, FairShuffle, Game, view
from games.rules.record import Player, Record, record_moves
from games.rules.shuffle import SEED_BYTES


def play_games(levels: Sequence[Level], *, games: int, seed: int) -> Iterator[Game]:
    """The last position of each game."""
    for number in range(games):
        yield play_game(levels, Random(f"{seed}:{number}"))[-1]


def play_game(levels: Sequence[Level], rng: Random) -> list[Game]:
    """Every position of one game, from the deal on. The first seat is random."""
    shuffle = FairShuffle(rng.randbytes(SEED_BYTES))
    games = [Game.deal(seats=len(levels), first=rng.randrange(len(levels)), shuffle=shuffle)]
    while (game := games[-1]).turn is not None and not game.over:
        games.append(game.after(choose_move(levels[game.turn], view(game, game.turn), rng)))
    return games


def play_record(levels: Sequence[Level], rng: Random) -> Record:
    deal, *_, last = play_game(levels, rng)
    return Record(
        players=tuple(Player(level.value, bot=level.value) for level in levels),
        first=last.history[0].seat,
        deck=deal.shuffle(DECK, 0),
        moves=tuple(record_moves(deal, (turn.move for turn in last.history))),
    )
