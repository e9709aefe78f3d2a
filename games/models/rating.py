"""Ratings. RatingEntry is an append-only ledger, and the other tables are derived from it."""

from typing import Any, NoReturn

from django.db import models
from django.utils import timezone

from accounts.models import User
from games.models.match import Match

POOL = "classic"
START_MU, START_SIGMA = 25.0, 25 / 3
START_POINTS, POINTS_PER_MU = 1500, 40
PROVISIONAL_MATCHES = 10


class RatingEntry(models.Model):
    """A rated result, or its annulment, in the append-only ledger that ratings are built from."""

    class Kind(models.TextChoices):
        RESULT = "result"
        ANNULMENT = "annulment"

    match = models.ForeignKey(Match, models.PROTECT, related_name="rating_entries")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.RESULT)
    pool = models.CharField(max_length=20, default=POOL)
    places = models.JSONField()  # [user id, finishing position] for each seat.
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint("match", "kind", name="one_entry_a_kind")]

    def __str__(self) -> str:
        return f"{self.kind} of match {self.match_id}"

    def save(self, **options: Any) -> None:
        super().save(**{**options, "force_insert": True})

    def delete(self, *args: Any, **options: Any) -> NoReturn:
        raise TypeError("The ledger is append-only: add an annulment instead.")

    @property
    def is_annulment(self) -> bool:
        return self.kind == self.Kind.ANNULMENT


class Rating(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="ratings")
    pool = models.CharField(max_length=20, default=POOL)
    mu = models.FloatField(default=START_MU)
    sigma = models.FloatField(default=START_SIGMA)
    points = models.IntegerField(default=START_POINTS)
    matches = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint("user", "pool", name="one_rating_a_pool")]
        indexes = [models.Index(fields=["pool", "-points"], name="rating_board")]

    def __str__(self) -> str:
        return str(self.points)

    @property
    def provisional(self) -> bool:
        return self.matches < PROVISIONAL_MATCHES


class RatingChange(models.Model):
    entry = models.ForeignKey(RatingEntry, models.CASCADE, related_name="changes")
    user = models.ForeignKey(User, models.CASCADE, related_name="rating_changes")
    mu_gain = models.FloatField()
    gain = models.IntegerField()
    points = models.IntegerField()  # The rating after the change.
    provisional = models.BooleanField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.gain:+d}"


class WeeklyScore(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="weekly_scores")
    pool = models.CharField(max_length=20, default=POOL)
    week = models.DateField()  # The Saturday on which the week starts.
    gain = models.IntegerField(default=0)
    matches = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint("user", "pool", "week", name="one_score_a_week")]
        indexes = [models.Index(fields=["pool", "week", "-gain"], name="weekly_board")]

    def __str__(self) -> str:
        return f"{self.gain:+d}"
