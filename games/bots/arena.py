"""Levels play each other under the real rules."""

from collections.abc import Iterator, Sequence
from random import Random

from games.bots.levels import Level, choose_move
from games.rules import DECK, FairShuffle, Game, view
from games.rules.record import Player, Record, record_moves
from games.rules.shuffle import SEED_BYTES


def play_games(levels: Sequence[Level], *, games: int, seed: int) -> Iterator[Game]:
    """Finished games with these levels in seat order, each with a random first seat."""
    for number in range(games):
        rng = Random(f"{seed}:{number}")
        yield _played_out(_deal(len(levels), rng), levels, rng)


def play_records(levels: Sequence[Level], *, games: int, seed: int) -> Iterator[Record]:
    """The same games as `play_games`, as records."""
    for game in play_games(levels, games=games, seed=seed):
        first = game.history[0].seat
        deal = Game.deal(seats=len(levels), first=first, shuffle=game.shuffle)
        yield Record(
            players=tuple(Player(level.value, bot=level.value) for level in levels),
            first=first,
            deck=game.shuffle(DECK, 0),
            moves=tuple(record_moves(deal, (turn.move for turn in game.history))),
        )


def _deal(seats: int, rng: Random) -> Game:
    shuffle = FairShuffle(rng.randbytes(SEED_BYTES))
    return Game.deal(seats=seats, first=rng.randrange(seats), shuffle=shuffle)


def _played_out(game: Game, levels: Sequence[Level], rng: Random) -> Game:
    while game.turn is not None and not game.over:
        game = game.after(choose_move(levels[game.turn], view(game, game.turn), rng))
    return game
