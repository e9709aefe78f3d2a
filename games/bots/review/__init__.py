"""The review of a game: who stood to win, who slipped, and who drew well.

This package offers the result, which is light to import. `analysis.review_record` works it out
and needs numpy, so the site runs `python -m games.bots.review` instead.
"""

from games.bots.review.bands import LuckBand, SkillBand
from games.bots.review.result import Cause, Decision, Review, SeatScore, TurningPoint, Verdict

__all__ = [
    "Cause",
    "Decision",
    "LuckBand",
    "Review",
    "SeatScore",
    "SkillBand",
    "TurningPoint",
    "Verdict",
]
