"""Bots. Each chooses a move from one seat's view."""

from games.bots.levels import Level, choose_move

__all__ = ["Level", "choose_move"]
