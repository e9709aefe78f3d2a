"""A Question is a puzzle as shown on the site: a daily puzzle, or an extra one from the pool."""

from dataclasses import dataclass
from datetime import date
from typing import Self

from django.urls import reverse
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.bots import Level
from games.bots.puzzles import Difficulty, Puzzle, daily, from_pool
from games.models import Seat
from games.puzzles import days
from games.table.board import Player
from games.table.exercises import Exercise
from khouki_site.common.refusals import Refused

DIFFICULTIES = {
    Difficulty.EASY: pgettext_lazy("puzzle", "Easy"),
    Difficulty.MEDIUM: pgettext_lazy("puzzle", "Medium"),
    Difficulty.HARD: pgettext_lazy("puzzle", "Hard"),
}


class NoSuchPuzzle(Refused):
    status = 404
    reason = _("There is no such puzzle.")


class NotYet(NoSuchPuzzle):
    reason = _("That day's puzzle is not open yet. Come back then!")


@dataclass(frozen=True, slots=True)
class Question:
    puzzle: Puzzle
    day: date | None = None

    @classmethod
    def of_day(cls, day: date) -> Self:
        if day > days.today():
            raise NotYet
        if day < days.first():
            raise NoSuchPuzzle
        return cls(daily(day), day)

    @classmethod
    def of_pool(cls, number: int) -> Self:
        try:
            return cls(from_pool(number))
        except LookupError:
            raise NoSuchPuzzle from None

    @property
    def difficulty(self) -> str:
        return str(DIFFICULTIES[self.puzzle.difficulty])

    @property
    def is_todays(self) -> bool:
        return self.day == days.today()

    def get_absolute_url(self) -> str:
        return reverse("puzzle", kwargs=self._url_kwargs)

    @property
    def answer_url(self) -> str:
        """The URL includes the day, so a page left open past midnight answers the right puzzle."""
        return reverse("answer_puzzle", kwargs=self._url_kwargs)

    def exercise_for(self, user: User | None) -> Exercise:
        """The rivals are expert bots, as they were in the game that the position comes from."""
        view = self.puzzle.view
        numbers = range(1, len(view.pigs))
        bots = (Seat(bot=Level.EXPERT, bot_number=n, given_name="") for n in numbers)
        players = [Player(bot.name, bot.face, is_bot=True) for bot in bots]
        # Show an anonymous visitor as an unnamed guest, which is what they become on answering.
        own = Player(user.name, user.avatar) if user and user.own_name else _nameless()
        players.insert(view.seat or 0, own)
        return Exercise(view, players)

    @property
    def _url_kwargs(self) -> dict[str, date | int]:
        return {"day": self.day} if self.day else {"pool_number": self.puzzle.number}


def _nameless() -> Player:
    return Player(gettext("Guest"), "owl")
