"""Plays bots against each other under the real rules. Players are given in seat order."""

from collections.abc import Iterator, Sequence
from random import Random

from games.bots.levels import Level, choose_move
from games.bots.programs import Program
from games.rules import CLASSIC, FairShuffle, Game, Move, Ruleset, View, view
from games.rules.record import Player, Record, record_moves
from games.rules.shuffle import SEED_BYTES


def play_games(
    levels: Sequence[Level | Program], *, games: int, seed: int, ruleset: Ruleset
) -> Iterator[Game]:
    for number in range(games):
        yield play_game(levels, Random(f"{seed}:{number}"), ruleset)[-1]


def play_game(
    levels: Sequence[Level | Program], rng: Random, ruleset: Ruleset = CLASSIC
) -> list[Game]:
    """Play one game from a random first seat, and return all its states. Raises ProgramFailed."""
    shuffle = FairShuffle(rng.randbytes(SEED_BYTES))
    first = rng.randrange(len(levels))
    games = [Game.deal(seats=len(levels), first=first, shuffle=shuffle, ruleset=ruleset)]
    while (game := games[-1]).turn is not None and not game.over:
        games.append(game.after(_move_of(levels[game.turn], view(game, game.turn), rng)))
    return games


def play_record(levels: Sequence[Level], rng: Random, ruleset: Ruleset) -> Record:
    deal, *_, last = play_game(levels, rng, ruleset)
    return Record(
        players=tuple(Player(level.value, bot=level.value) for level in levels),
        first=last.history[0].seat,
        deck=deal.shuffle(ruleset.deck, 0),
        moves=tuple(record_moves(deal, (turn.move for turn in last.history))),
        ruleset=ruleset,
    )


def _move_of(player: Level | Program, seen: View, rng: Random) -> Move:
    return player.choose(seen) if isinstance(player, Program) else choose_move(player, seen, rng)
