"""The post-game review: winning chances, mistakes and luck.

Only the result types are exported, as they are quick to import. `analysis.review_record` needs
numpy, so the site runs it in a subprocess with `python -m games.bots.review`.
"""

from games.bots.review.bands import LuckBand, SkillBand
from games.bots.review.options import Option
from games.bots.review.result import (
    Cause,
    Decision,
    Review,
    SeatScore,
    TurningPoint,
    Verdict,
)

__all__ = [
    "Cause",
    "Decision",
    "LuckBand",
    "Option",
    "Review",
    "SeatScore",
    "SkillBand",
    "TurningPoint",
    "Verdict",
]
