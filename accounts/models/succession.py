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
        """The successions by which something that began at this time reaches the later user."""
        return self.current().filter(Q(same_person=True) | Q(at__gte=began))


class Succession(models.Model):
    """One user took another's place, in a browser or at a seat.

    Blocks, cooldowns and sanctions follow it, so that a new identity is no way around them.
    """

    earlier = models.ForeignKey(User, models.CASCADE, related_name="successors")
    later = models.ForeignKey(User, models.CASCADE, related_name="predecessors")
    # False if they may be two people with one phone. Then only what began before `at` follows.
    same_person = models.BooleanField()
    at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(db_index=True)

    objects = SuccessionQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint("earlier", "later", name="one_succession_a_pair")]

    def __str__(self) -> str:
        return f"{self.later_id} succeeds {self.earlier_id}"
