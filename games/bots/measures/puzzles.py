"""Re-checks puzzle answers with fresh playouts (simulated games) not used to select them."""

from games.bots.playouts import wins
from games.bots.puzzles import Puzzle


def lead_in_playouts(puzzle: Puzzle, *, playouts: int, seed: int) -> float:
    """Return the simulated win rate of the puzzle's answer minus that of the next best move."""
    others = [move for move in puzzle.chances if move != puzzle.answer]
    answer, *rest = wins(puzzle.view, [puzzle.answer, *others], playouts, seed).mean(axis=1)
    return float(answer - max(rest))
