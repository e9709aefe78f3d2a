"""Plays bots against each other under the real rules. Players are given in seat order."""

from collections.abc import Iterator, Sequence
from random import Random

from games.bots.levels import Level, choose_move
from games.bots.programs import Program, ProgramFailed
from games.rules import CLASSIC, FairShuffle, Game, Move, Ruleset, View, view
from games.rules.record import Ending, Player, Record, record_moves
from games.rules.shuffle import SEED_BYTES


class Forfeit(ProgramFailed):
    """Raised when an external bot fails to move. `game` is the game up to that point."""

    def __init__(self, failure: ProgramFailed, game: Game) -> None:
        super().__init__(str(failure), failure.view)
        self.game = game


def play_games(
    levels: Sequence[Level | Program], *, games: int, seed: int, ruleset: Ruleset
) -> Iterator[Game]:
    for number in range(games):
        yield play_game(levels, Random(f"{seed}:{number}"), ruleset)[-1]


def play_game(
    levels: Sequence[Level | Program], rng: Random, ruleset: Ruleset = CLASSIC
) -> list[Game]:
    """Play one game from a random first seat, and return all its states. Raises Forfeit."""
    shuffle = FairShuffle(rng.randbytes(SEED_BYTES))
    first = rng.randrange(len(levels))
    games = [Game.deal(seats=len(levels), first=first, shuffle=shuffle, ruleset=ruleset)]
    while (game := games[-1]).turn is not None and not game.over:
        try:
            games.append(game.after(_move_of(levels[game.turn], view(game, game.turn), rng)))
        except ProgramFailed as failure:
            raise Forfeit(failure, game) from None
    return games


def play_record(levels: Sequence[Level], rng: Random, ruleset: Ruleset) -> Record:
    players = [Player(level.value, bot=level.value) for level in levels]
    return record_of(play_game(levels, rng, ruleset)[-1], players)


def record_of(game: Game, players: Sequence[Player]) -> Record:
    """The record of one of the arena's games, finished or not."""
    first = game.history[0].seat if game.history else game.turn
    assert first is not None
    assert isinstance(game.shuffle, FairShuffle)
    deal = Game.deal(seats=len(players), first=first, shuffle=game.shuffle, ruleset=game.ruleset)
    return Record(
        players=tuple(players),
        first=first,
        seed=game.shuffle.seed,
        deck=game.shuffle(game.ruleset.deck, 0),
        moves=tuple(record_moves(deal, (turn.move for turn in game.history))),
        ended=_ending(game),
        ruleset=game.ruleset,
    )


def _ending(game: Game) -> Ending | None:
    if game.winner is None:
        return Ending("move_limit") if game.over else None
    return Ending("won", tuple(1 if seat == game.winner else 2 for seat in range(len(game.pigs))))


def _move_of(player: Level | Program, seen: View, rng: Random) -> Move:
    return player.choose(seen) if isinstance(player, Program) else choose_move(player, seen, rng)
