"""What happened in a match. Every position follows from the seed and the moves."""

from django.db import models

from accounts.models import User
from games.models.match import Match


class Seed(models.Model):
    """A match's shuffle seed, in its own table so that no template or admin page can reach it."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="+")
    secret = models.BinaryField(max_length=32)
    # A practice match's deck and first reshuffles, which fit the moves that it took over.
    piles = models.JSONField(null=True, blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Seed of match {self.match_id}"


class StoredMove(models.Model):
    class By(models.TextChoices):
        """Who moved, when a person's seat was played for them."""

        CLOCK = "clock"
        BOT = "bot"

    match = models.ForeignKey(Match, models.CASCADE, related_name="moves", db_index=False)
    number = models.PositiveSmallIntegerField()  # From 1.
    seat = models.PositiveSmallIntegerField()
    move = models.JSONField()  # As written by `move_to_json`.
    by = models.CharField(max_length=5, choices=By, blank=True)
    at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        ordering = ["number"]
        constraints = [models.UniqueConstraint("match", "number", name="one_move_a_number")]

    def __str__(self) -> str:
        return f"Move {self.number} of match {self.match_id}"


class MatchEvent(models.Model):
    """Whatever changed a match other than a move."""

    class Kind(models.TextChoices):
        LEFT = "left"
        RETURNED = "returned"
        REMOVED = "removed"
        SEAT_HANDED_OVER = "handed_over"
        ENDED = "ended"

    match = models.ForeignKey(Match, models.CASCADE, related_name="events")
    kind = models.CharField(max_length=12, choices=Kind)
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    seat = models.PositiveSmallIntegerField(null=True, blank=True)  # A seat can change hands.
    # A Departure, an EndReason, "from" or "to".
    detail = models.CharField(max_length=10, blank=True)
    excused = models.BooleanField(default=False)  # If so, leaving brings no cooldown.
    after_move = models.PositiveSmallIntegerField()
    at = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.kind} in match {self.match_id}"
