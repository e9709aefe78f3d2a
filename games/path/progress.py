"""How far a player has come along the path."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.stages import MOST_STARS, STAGES, Stage

CHAPTERS = {
    "farmyard": _("The farmyard"),
    "meadow": _("The meadow"),
    "orchard": _("The orchard"),
    "fair": _("The fair"),
}
CHAPTER_LENGTH = len(STAGES) // len(CHAPTERS)


class Stop(NamedTuple):
    """A stage, as one player's map shows it."""

    stage: Stage
    stars: int
    is_open: bool
    is_next: bool

    @property
    def chapter(self) -> str:
        return list(CHAPTERS)[(self.stage.number - 1) // CHAPTER_LENGTH]


@dataclass(frozen=True)
class Progress:
    stars: dict[int, int]  # Keyed by the numbers of the stages that were won.

    most_stars = MOST_STARS * len(STAGES)

    @classmethod
    def of(cls, user: User | None) -> Self:
        return cls(dict(user.best_tries.values_list("stage", "stars")) if user else {})

    @property
    def total(self) -> int:
        return sum(self.stars.values())

    @property
    def next_stage(self) -> Stage | None:
        """The stage after the furthest one won or, at the path's end, the first one skipped."""
        skipped = (stage for number, stage in STAGES.items() if number not in self.stars)
        return STAGES.get(max(self.stars, default=0) + 1) or next(skipped, None)

    def is_open(self, stage: Stage) -> bool:
        """Winning a stage opens the next. A chapter's first is always open, so players can skip."""
        return stage.number % CHAPTER_LENGTH == 1 or stage.number - 1 in self.stars

    def at(self, stage: Stage) -> Stop:
        stars = self.stars.get(stage.number, 0)
        return Stop(stage, stars, self.is_open(stage), is_next=stage is self.next_stage)

    @property
    def chapters(self) -> list[tuple[str, object, list[Stop]]]:
        stops = [self.at(stage) for stage in STAGES.values()]
        return [
            (chapter, title, [stop for stop in stops if stop.chapter == chapter])
            for chapter, title in CHAPTERS.items()
        ]
