from django.db import models


class Day(models.Model):
    """The totals of one past day, in the site's time zone. counting.py computes them."""

    date = models.DateField(primary_key=True)
    new_players = models.PositiveIntegerField()
    returning_players = models.PositiveIntegerField()
    # Distinct returning players since Saturday. A sum of daily counts would count some twice.
    returning_this_week = models.PositiveIntegerField()
    # How many of this day's new players played 1 or 7 days later. Null until that day ends.
    back_after_1 = models.PositiveIntegerField(null=True)
    back_after_7 = models.PositiveIntegerField(null=True)
    dealt = models.JSONField()  # Counts of matches started, by type: "quick", "bot", "slow"…
    played_out = models.PositiveIntegerField()
    resigned = models.PositiveIntegerField()
    deserted = models.PositiveIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.date.isoformat()


class Searches(models.Model):
    class Outcome(models.TextChoices):
        AT_ONCE = "at_once"
        SOON = "soon"
        LATE = "late"
        NOBODY = "nobody"

    date = models.DateField()
    outcome = models.CharField(max_length=7, choices=Outcome)
    count = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)  # The total wait of the searches that found a match.

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint("date", "outcome", name="one_total_an_outcome")]

    def __str__(self) -> str:
        return f"{self.outcome} on {self.date}"
