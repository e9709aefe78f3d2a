from django.db import models

from accounts.models import User


class Clearance(models.Model):
    """A moderator's ruling that two players suspected of fixing results played honestly.

    Only matches played after the ruling can put the pair under suspicion again.
    """

    # `one` is the player with the lower user id.
    one = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    other = models.ForeignKey(User, models.CASCADE, related_name="+")
    at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint("one", "other", name="one_clearance_a_pair")]

    def __str__(self) -> str:
        return f"Clearance of {self.one_id} and {self.other_id}"
