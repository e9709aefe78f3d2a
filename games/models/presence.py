"""What the server processes tell each other. None of it needs to survive a restart."""

from django.db import models

from accounts.models import User
from games.models.match import Match


class Worker(models.Model):
    """A server process. When it falls silent, its row goes, and its visitors with it."""

    name = models.CharField(max_length=32, primary_key=True)
    seen_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class Presence(models.Model):
    """Someone with a page open: at a match, or in the lobby. Strangers share one row."""

    worker = models.ForeignKey(Worker, models.CASCADE, related_name="+")
    # A page may outlive its table or its guest, and that must not fail the whole batch.
    match = models.ForeignKey(
        Match, models.DO_NOTHING, null=True, db_constraint=False, related_name="presences"
    )
    user = models.ForeignKey(
        User, models.DO_NOTHING, null=True, db_constraint=False, related_name="+"
    )
    count = models.PositiveIntegerField(default=1)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.user_id} at {self.match_id}"


class Pulse(models.Model):
    """The last moment at which any timekeeper was running. There is one row."""

    at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.at.isoformat()
