"""The farm path's stages, as data: set positions with a goal. Django is not imported."""

from games.stages.challenges import CHALLENGES
from games.stages.feats import PLAYER
from games.stages.lessons import LESSONS
from games.stages.stage import MOST_STARS, Challenge, Lesson, Stage

STAGES: dict[int, Stage] = {stage.number: stage for stage in (*LESSONS, *CHALLENGES)}

__all__ = ["MOST_STARS", "PLAYER", "STAGES", "Challenge", "Lesson", "Stage"]
