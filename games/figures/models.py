from django.db import models


class Day(models.Model):
    """The totals of a day that is over, in the site's time zone. `counting` defines them."""

    date = models.DateField(primary_key=True)
    new_players = models.PositiveIntegerField()
    returning_players = models.PositiveIntegerField()
    # From Saturday to this day. Adding days up would count a player more than once.
    returning_this_week = models.PositiveIntegerField()
    # How many of the new players played on that later day. Null until it is over.
    back_after_1 = models.PositiveIntegerField(null=True)
    back_after_7 = models.PositiveIntegerField(null=True)
    dealt = models.JSONField()  # Matches by origin, with slow ones apart.
    played_out = models.PositiveIntegerField()
    resigned = models.PositiveIntegerField()
    deserted = models.PositiveIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.date.isoformat()


class Searches(models.Model):
    """How many quick match searches ended in one way on one day."""

    class Outcome(models.TextChoices):
        AT_ONCE = "at_once"
        SOON = "soon"
        LATE = "late"
        NOBODY = "nobody"

    date = models.DateField()
    outcome = models.CharField(max_length=7, choices=Outcome)
    count = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)  # Waited in all, by those who found a match.

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint("date", "outcome", name="one_total_an_outcome")]

    def __str__(self) -> str:
        return f"{self.outcome} on {self.date}"
