from django.db import models

from accounts.models import User
from games.models.match import Match


class Ticket(models.Model):
    """A place in the quick match queue. It is active only while an open page keeps renewing it."""

    user = models.OneToOneField(User, models.CASCADE, related_name="ticket")
    size = models.PositiveSmallIntegerField(null=True, blank=True)  # None accepts any size.
    points = models.IntegerField()
    # Cached ids of the opponents with whom this user has reached the daily limit of rated matches.
    met_enough = models.JSONField(default=list, db_default=[], blank=True)
    created_at = models.DateTimeField()
    seen_at = models.DateTimeField(null=True, blank=True)
    match = models.ForeignKey(Match, models.CASCADE, null=True, blank=True, related_name="+")
    paired_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Ticket of {self.user_id}"
