from datetime import datetime, timedelta
from typing import Self

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from accounts.models.user import User

REMEMBERED_FOR = timedelta(days=30)


class SuccessionQuerySet(models.QuerySet["Succession"]):
    def current(self) -> Self:
        return self.filter(expires_at__gt=timezone.now())

    def passing_on(self, began: datetime | F) -> Self:
        """Filter to rows whose `later` user inherits a block or sanction dated `began`."""
        return self.current().filter(Q(same_person=True) | Q(at__gte=began))


class Succession(models.Model):
    """Records that one user replaced another, in the same browser or at the same seat.

    The later user inherits the earlier one's blocks, sanctions and cooldowns (waits for leaving
    matches), so that nobody can escape them by becoming a new guest or making a new account.
    """

    earlier = models.ForeignKey(User, models.CASCADE, related_name="successors")
    later = models.ForeignKey(User, models.CASCADE, related_name="predecessors")
    # False if the users may be two people sharing a phone. Then `later` inherits only the blocks
    # and sanctions that `earlier` already had at the time of the replacement (`at`).
    same_person = models.BooleanField()
    at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(db_index=True)

    objects = SuccessionQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint("earlier", "later", name="one_succession_a_pair")]

    def __str__(self) -> str:
        return f"{self.later_id} succeeds {self.earlier_id}"
