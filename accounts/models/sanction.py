from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import reasons
from accounts.models.references import new_reference
from accounts.models.user import User

LONGEST_REASON = 500


class SanctionQuerySet(models.QuerySet["Sanction"]):
    def in_force(self) -> Self:
        running = models.Q(expires_at=None) | models.Q(expires_at__gt=timezone.now())
        return self.filter(running, lifted_at=None)

    def bans_in_force(self) -> Self:
        return self.in_force().filter(kind=Sanction.Kind.BAN)

    def longest_first(self) -> Self:
        return self.order_by(models.F("expires_at").desc(nulls_first=True), "pk")


class Sanction(models.Model):
    class Kind(models.TextChoices):
        WARNING = "warning", _("Warning")
        MUTE = "mute", _("Mute")
        RENAME = "rename", _("New name required")
        BAN = "ban", _("Ban")

    RESTRICTING = (Kind.MUTE, Kind.BAN)

    user = models.ForeignKey(
        User, models.PROTECT, related_name="sanctions", verbose_name=_("player")
    )
    kind = models.CharField(_("kind"), max_length=10, choices=Kind)
    reason = models.CharField(_("reason"), max_length=LONGEST_REASON)
    issued_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    # Set on a sanction that was copied to a new user in the same browser, to stop evasion.
    original = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="copies"
    )
    former_name = models.CharField(max_length=64, blank=True)  # The name before a forced rename.
    reference = models.BigIntegerField(default=new_reference, db_index=True, editable=False)

    created_at = models.DateTimeField(_("from"), default=timezone.now)
    expires_at = models.DateTimeField(_("until"), null=True, blank=True)
    lifted_at = models.DateTimeField(_("lifted"), null=True, blank=True)
    read = models.BooleanField(default=False)  # A warning is shown on every page until read.

    objects = SanctionQuerySet.as_manager()

    class Meta:
        verbose_name = _("sanction")
        verbose_name_plural = _("sanctions")
        constraints = [models.UniqueConstraint("user", "original", name="one_copy_a_player")]

    def __str__(self) -> str:
        return self.get_kind_display()

    @property
    def shown_reason(self) -> str:
        return reasons.for_reader(self.reason)

    @property
    def is_in_force(self) -> bool:
        running = self.expires_at is None or self.expires_at > timezone.now()
        return running and self.lifted_at is None

    @property
    def restricts(self) -> bool:
        """Whether this is a mute or a ban, the kinds that are copied to a user's later accounts."""
        return self.kind in self.RESTRICTING
