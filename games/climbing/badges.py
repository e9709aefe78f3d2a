"""The badges. Their pictures are static/art/badge-<value>.svg."""

from django.db import models
from django.templatetags.static import static
from django.utils.translation import gettext_lazy as _

from khouki_site.common.persian import local_digits


class Badge(models.TextChoices):
    FIRST_WIN = "first-win", _("First win")
    BEAT_NORMAL = "beat-normal", _("Nutcracker")
    BEAT_EXPERT = "beat-expert", _("The new maestro")
    COMPANY = "company", _("Good company")
    BIG_TABLE = "big-table", _("Top of the heap")
    REGULAR = "regular", _("Farmhand")
    SAFE_PIG = "safe-pig", _("Safe and sound")
    COMEBACK = "comeback", _("Comeback")
    DOWNPOUR = "downpour", _("Downpour")
    FIRST_PUZZLE = "first-puzzle", _("Bright idea")
    PUZZLE_WEEK = "puzzle-week", _("A week of puzzles")
    MANY_PUZZLES = "many-puzzles", _("Wise owl")

    @property
    def picture(self) -> str:
        return static(f"art/badge-{self.value}.svg")

    @property
    def task(self) -> str:
        """The sentence that tells a player how to earn the badge."""
        return str(_TASKS[self]).format(count=local_digits(NEEDED.get(self, 1)))


# The threshold for each badge. It is the {count} in the badge's sentence in _TASKS.
NEEDED = {
    Badge.BIG_TABLE: 5,
    Badge.REGULAR: 25,
    Badge.COMEBACK: 3,
    Badge.DOWNPOUR: 3,
    Badge.PUZZLE_WEEK: 7,
    Badge.MANY_PUZZLES: 30,
}
_TASKS = {
    Badge.FIRST_WIN: _("Win a match."),
    Badge.BEAT_NORMAL: _("Beat the normal bot."),
    Badge.BEAT_EXPERT: _("Beat the expert bot."),
    Badge.COMPANY: _("Finish an online match with another person."),
    Badge.BIG_TABLE: _("Win at a table of {count} or more."),
    Badge.REGULAR: _("Finish {count} matches."),
    Badge.SAFE_PIG: _("Give one pig mud, a barn, a door and a rod."),
    Badge.COMEBACK: _("Win after having {count} clean pigs while a rival had only one."),
    Badge.DOWNPOUR: _("Wash {count} of your rivals' pigs with one rain."),
    Badge.FIRST_PUZZLE: _("Solve a puzzle."),
    Badge.PUZZLE_WEEK: _("Answer the daily puzzle {count} days in a row."),
    Badge.MANY_PUZZLES: _("Solve {count} puzzles."),
}
