from typing import Any

from accounts.models import User
from accounts.user_data import AbsoluteUrl, UserData
from games.puzzles import services
from games.puzzles.models import Answer


class PuzzleData(UserData):
    models = (Answer,)
    keeps_guests = ("puzzle_answers",)

    def download(self, user: User, absolute_url: AbsoluteUrl) -> dict[str, Any]:
        answers = user.puzzle_answers.order_by("answered_at")
        fields = ("number", "day", "move", "right", "on_its_day", "answered_at")
        return {"puzzles": list(answers.values(*fields))}

    def delete(self, user: User) -> None:
        user.puzzle_answers.all().delete()

    def carry_over(self, guest: User, user: User) -> None:
        """Merge the guest's answers into the user's. If both answered a puzzle, keep the first."""
        both = Answer.objects.filter(user__in=[guest, user]).order_by("answered_at", "pk")
        seen, later = set(), []
        for pk, number, day in both.values_list("pk", "number", "day"):
            if (number, day) in seen:
                later.append(pk)
            seen.add((number, day))
        Answer.objects.filter(pk__in=later).delete()
        guest.puzzle_answers.update(user=user)
        services.give_badges(user)
