"""Bots: a seat's view in, a move out."""

from games.bots.levels import Level, choose_move

__all__ = ["Level", "choose_move"]
