"""A match's log. Any position can be rebuilt from the shuffle seed and the stored moves."""

from django.db import models

from accounts.models import User
from games.models.match import Match


class Seed(models.Model):
    """A match's shuffle seed, in its own table so that no template or admin page can reach it."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="+")
    secret = models.BinaryField(max_length=32)
    # Practice matches and farm path stages only: the preset order of the deck, and of each
    # reshuffle, that leads to the position where play starts.
    piles = models.JSONField(null=True, blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Seed of match {self.match_id}"


class StoredMove(models.Model):
    class By(models.TextChoices):
        """What made a move on a person's behalf: a timeout, or a bot standing in for them."""

        CLOCK = "clock"
        BOT = "bot"

    match = models.ForeignKey(Match, models.CASCADE, related_name="moves", db_index=False)
    number = models.PositiveSmallIntegerField()  # The first move is number 1.
    seat = models.PositiveSmallIntegerField()
    move = models.JSONField()
    by = models.CharField(max_length=5, choices=By, blank=True)
    at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        ordering = ["number"]
        constraints = [models.UniqueConstraint("match", "number", name="one_move_a_number")]

    def __str__(self) -> str:
        return f"Move {self.number} of match {self.match_id}"


class MatchEvent(models.Model):
    class Kind(models.TextChoices):
        LEFT = "left"
        RETURNED = "returned"
        REMOVED = "removed"
        SEAT_HANDED_OVER = "handed_over"
        ENDED = "ended"

    match = models.ForeignKey(Match, models.CASCADE, related_name="events")
    kind = models.CharField(max_length=12, choices=Kind)
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    seat = models.PositiveSmallIntegerField(null=True, blank=True)  # The seat's index.
    # By `kind`: a Seat.Departure, a Match.EndReason, or "from"/"to" for a seat's old/new user.
    detail = models.CharField(max_length=10, blank=True)
    # If True, this departure does not count towards the wait imposed on frequent leavers.
    excused = models.BooleanField(default=False)
    after_move = models.PositiveSmallIntegerField()
    at = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.kind} in match {self.match_id}"
