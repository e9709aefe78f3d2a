from datetime import timedelta

from django.db import models

from games.models import Match

RECENT = timedelta(days=7)  # How long after its end a match can be recommended.


class Candidate(models.Model):
    """A recent match that picks.py could recommend as a replay, with the figures that rank it.

    A seat's distance from a win is the number of cards that it still needs (`Ruleset.to_go`).
    """

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="candidate")
    ended_at = models.DateTimeField()  # Copied from the match, so that choosing needs no join.
    margin = models.PositiveSmallIntegerField()  # The runner-up's distance at the end.
    lead_changes = models.PositiveSmallIntegerField()
    comeback = models.PositiveSmallIntegerField()  # The furthest that the winner was behind.
    strength = models.IntegerField()  # The players' mean rating, or 0 if the match was not rated.

    class Meta:
        default_permissions = ()
        # One for each order in picks.py, so that a pick is found without sorting the table.
        indexes = [
            models.Index(fields=["margin", "-lead_changes", "-ended_at"], name="closest_first"),
            models.Index(fields=["-comeback", "-ended_at"], name="biggest_comeback_first"),
            models.Index(fields=["-strength", "-ended_at"], name="strongest_first"),
        ]

    def __str__(self) -> str:
        return f"Figures of match {self.match_id}"
