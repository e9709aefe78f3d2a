from django.db import models
from django.utils import timezone

from games.models.match import Match


class StoredReview(models.Model):
    """A queued job that analyses a finished match, and its result once done."""

    class State(models.TextChoices):
        WAITING = "waiting"
        WORKING = "working"
        DONE = "done"
        FAILED = "failed"

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="+")
    state = models.CharField(max_length=7, choices=State, default=State.WAITING)
    result = models.JSONField(null=True, blank=True)
    asked_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    # The worker's heartbeat. If it goes stale, the worker has crashed.
    touched_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["state", "asked_at"], name="review_queue")]
        constraints = [
            models.UniqueConstraint(
                fields=["state"], condition=models.Q(state="working"), name="one_review_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Review of match {self.match_id}"
