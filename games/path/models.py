from django.db import models
from django.utils import timezone

from accounts.models import User


class BestTry(models.Model):
    """The most stars that a player has earned in one try at a stage. A loss stores nothing."""

    user = models.ForeignKey(User, models.CASCADE, related_name="best_tries", db_index=False)
    stage = models.PositiveSmallIntegerField()
    stars = models.PositiveSmallIntegerField()
    earned_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint("user", "stage", name="one_best_try_a_stage")]

    def __str__(self) -> str:
        return f"{self.user_id} has {self.stars} stars in stage {self.stage}"
