from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models import User


class Answer(models.Model):
    """A player's first move in a puzzle. Later ones are not stored."""

    user = models.ForeignKey(User, models.CASCADE, related_name="puzzle_answers", db_index=False)
    number = models.PositiveIntegerField()  # The puzzle's index in the bundled puzzle set.
    day = models.DateField(null=True, blank=True)  # Null for an extra (non-daily) puzzle.
    move = models.JSONField()  # In the format of `move_to_json`.
    right = models.BooleanField()
    on_its_day = models.BooleanField()  # Only answers given on the day count for a streak.
    answered_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint("user", "day", name="one_answer_a_day"),
            models.UniqueConstraint(
                "user", "number", condition=Q(day=None), name="one_answer_a_pool_puzzle"
            ),
        ]
        indexes = [models.Index(fields=["number", "day", "right"], name="answers_to_a_puzzle")]

    def __str__(self) -> str:
        return f"{self.user_id} on puzzle {self.number}"
