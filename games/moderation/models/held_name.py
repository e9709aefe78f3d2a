from django.db import models

from accounts.models import Sanction


class HeldName(models.Model):
    """The hash of a banned player's name, which keeps it reserved if they delete the account."""

    ban = models.OneToOneField(Sanction, models.CASCADE, primary_key=True, related_name="+")
    digest = models.CharField(max_length=64, db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"The name held by ban {self.ban_id}"
