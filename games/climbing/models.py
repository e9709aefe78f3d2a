from django.db import models
from django.utils import timezone

from accounts.models import User
from games.models import Match


class Award(models.Model):
    """A badge that a player has been given. It is never taken away."""

    user = models.ForeignKey(User, models.CASCADE, related_name="awards", db_index=False)
    badge = models.CharField(max_length=20)  # No `choices`, so new badges need no migration.
    # The match whose result page shows this badge as newly earned.
    match = models.ForeignKey(Match, models.SET_NULL, null=True, blank=True, related_name="+")
    earned_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint("user", "badge", name="one_award_a_badge")]

    def __str__(self) -> str:
        return f"{self.badge} for {self.user_id}"
