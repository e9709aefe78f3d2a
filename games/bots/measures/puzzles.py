"""Whether puzzles hold up in playouts that had no part in choosing them."""

from games.bots.playouts import wins
from games.bots.puzzles import Puzzle


def lead_in_playouts(puzzle: Puzzle, *, playouts: int, seed: int) -> float:
    """How much more often the answer wins than the best of the other moves."""
    others = [move for move in puzzle.chances if move != puzzle.answer]
    answer, *rest = wins(puzzle.view, [puzzle.answer, *others], playouts, seed).mean(axis=1)
    return float(answer - max(rest))
