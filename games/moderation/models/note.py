from typing import Self

from django.db import models
from django.utils import timezone

from accounts.models import User
from games.moderation.models.case import LONGEST_NOTE, Case


class NoteQuerySet(models.QuerySet["Note"]):
    def about(self, player: User) -> Self:
        """The notes on the player and on the cases against them."""
        return self.filter(models.Q(player=player) | models.Q(case__in=player.cases.all()))

    def visible_to(self, staff: User) -> Self:
        """Hide notes about this moderator, which may name a reporter."""
        return self.exclude(player=staff).exclude(case__subject=staff)


class Note(models.Model):
    case = models.ForeignKey(Case, models.CASCADE, null=True, blank=True, related_name="notes")
    player = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.CharField(max_length=LONGEST_NOTE)
    written_at = models.DateTimeField(default=timezone.now)

    objects = NoteQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        constraints = [
            models.CheckConstraint(
                name="on_a_case_or_a_player",
                condition=models.Q(case=None, player__isnull=False)
                | models.Q(case__isnull=False, player=None),
            )
        ]

    def __str__(self) -> str:
        return self.text
