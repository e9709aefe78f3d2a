from django.db import models

from accounts.models import User


class Clearance(models.Model):
    """A moderator found a pair's results honest. Only later ones can put it back on the desk."""

    one = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)  # The lower id.
    other = models.ForeignKey(User, models.CASCADE, related_name="+")
    at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint("one", "other", name="one_clearance_a_pair")]

    def __str__(self) -> str:
        return f"Clearance of {self.one_id} and {self.other_id}"
