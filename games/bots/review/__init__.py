"""The review of a game: winning chances, mistakes and luck.

This package exports only the result types, which are quick to import. `analysis.review_record`
computes them and needs numpy, so the site runs `python -m games.bots.review` instead.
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
