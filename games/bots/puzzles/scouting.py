"""Finds candidate puzzles: positions in bot games where one move seems far better than the rest."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from random import Random

from games.bots import normal
from games.bots.expert import chances_by_move
from games.bots.puzzles.puzzle import Difficulty, Theme
from games.bots.review.onlooker import chances_over_hidden_cards
from games.bots.sight import on_first_like_pig, winning_move
from games.rules import CLASSIC, FairShuffle, Game, Move, View, view
from games.rules.shuffle import SEED_BYTES

# The least estimated gap in win chance between a puzzle's best and second-best moves. Below this,
# simulated games seldom confirm the gap of 0.05 that a puzzle needs.
SMALLEST_LEAD = 0.075
# Most candidate puzzles are easy, so only this fraction of the easy ones is kept.
SHARE_OF_EASY_KEPT = 0.25


@dataclass(frozen=True, slots=True)
class Candidate:
    game: str  # The random seed of the self-play game that this position comes from.
    view: View
    moves: tuple[Move, ...]  # The distinct legal moves, best first according to the expert bot.
    lead: float
    difficulty: Difficulty

    @property
    def name(self) -> str:
        return f"{self.game}:{len(self.view.history)}"

    @property
    def seats(self) -> int:
        return len(self.view.pigs)

    @property
    def theme(self) -> Theme:
        return Theme.of(self.moves[0])


def candidates_of_a_game(seats: int, name: str) -> Iterator[Candidate]:
    """Yield the candidate puzzles of the game seeded by `name`, skipping the dull first round."""
    rng = Random(name)
    for seen, chances in islice(_weighed_positions(seats, rng), seats, None):
        distinct = dict.fromkeys(on_first_like_pig(move, seen) for move in chances)
        best, second, *rest = sorted(distinct, key=lambda move: -chances[move])
        if (lead := chances[best] - chances[second]) < SMALLEST_LEAD:
            continue
        level = difficulty(seen, best)
        if level is Difficulty.EASY and rng.random() > SHARE_OF_EASY_KEPT:
            continue
        after_best, after_second = chances_over_hidden_cards(seen, [best, second])
        if (lead := min(lead, after_best - after_second)) >= SMALLEST_LEAD:
            yield Candidate(name, seen, (best, second, *rest), lead, level)


def _weighed_positions(seats: int, rng: Random) -> Iterator[tuple[View, dict[Move, float]]]:
    """Play a game between expert bots, yielding the mover's view and each move's win chance.

    Stop as soon as the mover could win in one move.
    """
    shuffle = FairShuffle(rng.randbytes(SEED_BYTES))
    game = Game.deal(seats=seats, first=rng.randrange(seats), shuffle=shuffle, ruleset=CLASSIC)
    while not game.over and not winning_move(seen := view(game, game.turn)):
        chances = chances_by_move(seen)
        yield seen, chances
        game = game.after(max(chances, key=lambda move: (chances[move], rng.random())))


def normals_choices(seen: View) -> list[Move]:
    most = max(normal.worth(move, seen) for move in seen.legal)
    tied = (move for move in seen.legal if normal.worth(move, seen) == most)
    return [on_first_like_pig(move, seen) for move in tied]


def difficulty(seen: View, answer: Move) -> Difficulty:
    choices = normals_choices(seen)
    if set(choices) == {answer}:
        return Difficulty.EASY
    at_once = Theme.of(answer) in (Theme.MUD, Theme.WASH, Theme.RAIN)
    if at_once and _threats_after(answer, seen) <= _threats_after(choices[0], seen):
        return Difficulty.MEDIUM
    return Difficulty.HARD


def _threats_after(move: Move, seen: View) -> int:
    """Count the opponents who are one mud card from winning after this move."""
    others = (row for seat, row in enumerate(seen.pigs_after(move)) if seat != seen.seat)
    return sum(sum(not pig.dirty for pig in row) == 1 for row in others)
