from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property

from accounts import blocks
from accounts.models import User
from games.inbox.kinds import KINDS, Kind
from games.models import Match


class NotificationQuerySet(models.QuerySet["Notification"]):
    def current(self) -> Self:
        return self.filter(expires_at__gt=timezone.now(), kind_name__in=list(KINDS))


class Notification(models.Model):
    """A message in one user's inbox. Create and delete notifications through `inbox.services`."""

    user = models.ForeignKey(User, models.CASCADE, related_name="inbox")
    kind_name = models.CharField(max_length=30)
    # The topic, such as "games.match:12". A user has only the newest notification on each subject.
    subject = models.CharField(max_length=60)
    match = models.ForeignKey(Match, models.CASCADE, null=True, blank=True, related_name="+")
    sender = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")
    facts = models.JSONField(default=dict, blank=True)
    read = models.BooleanField(default=False)
    posted_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(db_index=True)

    objects = NotificationQuerySet.as_manager()

    class Meta:
        db_table = "inbox_line"
        constraints = [
            models.UniqueConstraint(fields=["subject", "user"], name="one_line_a_subject")
        ]

    def __str__(self) -> str:
        return f"{self.kind_name} for {self.user_id}"

    @property
    def kind(self) -> Kind:
        return KINDS[self.kind_name]

    @cached_property
    def blocked_ids(self) -> set[int]:
        """The ids of the users whom the recipient has blocked. The text must not name them."""
        return blocks.blocked_by(self.user)

    @property
    def text(self) -> str:
        return self.kind.text(self)

    @property
    def url(self) -> str:
        return self.kind.url(self)
