"""Computer players. A bot chooses its move from one seat's view, so it sees no hidden cards."""

from games.bots.levels import Level, choose_move

__all__ = ["Level", "choose_move"]
