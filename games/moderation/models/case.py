"""Cases and reports. They copy names and messages, which may change or vanish before a decision.

services/erasure.py erases the copies.
"""

from datetime import timedelta
from typing import Self

from django.db import models
from django.db.models.functions import Least
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import reasons
from accounts.models import Sanction, User
from games.models import Match, Room
from games.models.room import LONGEST_NAME
from games.models.time_controls import DAY
from games.tournaments.models import Tournament

LONGEST_NOTE = 500
HELD_FOR = timedelta(days=1)  # A moderator's assignment to a case expires after this long.


class CaseQuerySet(models.QuerySet["Case"]):
    def open(self) -> Self:
        return self.filter(decided_at=None)

    def appeals(self) -> Self:
        return self.filter(kind=Case.Kind.APPEAL)

    def against(self, sanction: Sanction) -> Self:
        """Filter to the cases on this sanction or on a copy of it."""
        return self.filter(models.Q(sanction=sanction) | models.Q(sanction__original=sanction))

    def visible_to(self, staff: User) -> Self:
        """Hide cases about this moderator, who must not learn who reported them."""
        return self.exclude(subject=staff)

    def involving(self, user: User) -> Self:
        return self.filter(
            models.Q(subject=user)
            | models.Q(pk__in=Report.objects.filter(reporter=user).values("case"))
            | models.Q(match__in=user.seats.values("match"))
            | models.Q(room__in=user.memberships.past_and_present().values("room"))
        )

    def with_part_of(self, staff: User) -> Self:
        involving = Case.objects.involving(staff).filter(pk=models.OuterRef("pk"))
        return self.annotate(is_part_of=models.Exists(involving))

    def for_lists(self, staff: User) -> Self:
        cases = self.visible_to(staff).with_part_of(staff).by_urgency()
        return cases.select_related("subject", "match", "sanction", "taken_by")

    def for_desk(self, staff: User) -> Self:
        """Open cases: this moderator's first, then unassigned ones, then other staff's."""
        held = models.Q(taken_at__gt=timezone.now() - HELD_FOR, taken_by__is_staff=True)
        own, free, of_others = 0, 1, 2
        whose = models.Case(
            models.When(held, taken_by=staff, then=own),
            models.When(held, then=of_others),
            models.When(passed_up=True, then=own if staff.is_superuser else of_others),
            default=free,
        )
        cases = self.open().for_lists(staff)
        return cases.order_by(whose, *cases.query.order_by)

    def by_urgency(self) -> Self:
        """Order open cases first, then by urgency (kind, reporters, live match), then by age."""
        weights = (models.When(kind=kind, then=weight) for kind, weight in WEIGHTS.items())
        not_slow = models.Q(match__clock=None) | models.Q(match__clock__lt=DAY)
        live = models.When(not_slow, match__state=Match.State.PLAYING, then=LIVE_TABLE)
        urgency = (
            models.Case(*weights)
            + models.Case(live, default=0)
            + Least("reporters", MOST_COUNTED) * EACH_REPORTER
        )
        ranked = self.alias(urgency=urgency)
        return ranked.order_by(
            models.F("decided_at").desc(nulls_first=True), "-urgency", "opened_at", "pk"
        )


class Case(models.Model):
    """All the reports about one incident, or one appeal. It is decided once."""

    class Kind(models.TextChoices):
        MESSAGE = "message", _("Offensive message")
        NAME = "name", _("Offensive name")
        ABUSE = "abuse", _("Abuse")
        STALLING = "stalling", _("Stalling")
        LEAVING = "leaving", _("Leaving the match")
        THROWING = "throwing", _("Losing on purpose")
        TOURNAMENT = "tournament", _("A tournament's name")
        ROOM = "room", _("A room's name")
        APPEAL = "appeal", _("Appeal")

    kind = models.CharField(_("kind"), max_length=10, choices=Kind)
    # Reports with the same key, such as "<kind>:<player id>:<topic>", join one open case.
    matter = models.CharField(max_length=100, db_index=True)
    subject = models.ForeignKey(User, models.SET_NULL, null=True, related_name="cases")
    subject_name = models.CharField(max_length=64)
    search_key = models.TextField()
    match = models.ForeignKey(Match, models.SET_NULL, null=True, blank=True, related_name="+")
    tournament = models.ForeignKey(
        Tournament, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    room = models.ForeignKey(Room, models.SET_NULL, null=True, blank=True, related_name="+")
    # A copy of the room's name, set only if the case is about that name.
    room_name = models.CharField(max_length=LONGEST_NAME, blank=True)
    # The sanction under appeal, or the one that the decision imposed.
    sanction = models.ForeignKey(
        Sanction, models.PROTECT, null=True, blank=True, related_name="cases"
    )
    reporters = models.PositiveIntegerField(default=1)

    taken_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    taken_at = models.DateTimeField(null=True, blank=True)
    passed_up = models.BooleanField(default=False, db_default=False)  # Escalated to administrators.

    opened_at = models.DateTimeField(default=timezone.now)
    decided_at = models.DateTimeField(null=True, blank=True, db_index=True)
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    verdict = models.TextField(blank=True)  # The moderator's reason for the decision.

    objects = CaseQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        verbose_name = _("case")
        verbose_name_plural = _("cases")
        constraints = [
            models.UniqueConstraint(
                "matter", name="one_open_case_a_matter", condition=models.Q(decided_at=None)
            ),
            models.UniqueConstraint(
                "sanction", name="one_appeal_a_sanction", condition=models.Q(kind="appeal")
            ),
        ]

    def __str__(self) -> str:
        return self.get_kind_display()

    def get_absolute_url(self) -> str:
        return reverse("admin:moderation_case_change", args=[self.pk])

    @property
    def shown_verdict(self) -> str:
        return reasons.for_reader(self.verdict)

    @property
    def is_appeal(self) -> bool:
        return self.kind == self.Kind.APPEAL

    @property
    def is_on_a_title(self) -> bool:
        return self.kind in ON_A_TITLE

    @property
    def title(self) -> str:
        """The reported name of a tournament or a room."""
        return self.tournament.name if self.tournament else self.room_name

    @property
    def is_grave(self) -> bool:
        return self.kind in GRAVE_KINDS or self.reporters >= GRAVE_REPORTERS

    @property
    def holder(self) -> User | None:
        """The moderator assigned to the case, unless that has expired or they left the staff."""
        is_held = self.taken_at is not None and self.taken_at > timezone.now() - HELD_FOR
        return self.taken_by if is_held and self.taken_by and self.taken_by.is_staff else None


WEIGHTS = {
    Case.Kind.MESSAGE: 50,
    Case.Kind.ABUSE: 45,
    Case.Kind.APPEAL: 40,
    Case.Kind.NAME: 35,
    Case.Kind.TOURNAMENT: 35,
    Case.Kind.ROOM: 35,
    Case.Kind.THROWING: 20,
    Case.Kind.STALLING: 15,
    Case.Kind.LEAVING: 10,
}
# Cases about a tournament's or room's name. If staff chose that name, the case has no `subject`.
ON_A_TITLE = (Case.Kind.TOURNAMENT, Case.Kind.ROOM)
LIVE_TABLE, EACH_REPORTER, MOST_COUNTED = 20, 10, 5
GRAVE_KINDS, GRAVE_REPORTERS = {Case.Kind.MESSAGE, Case.Kind.ABUSE}, 3


class Report(models.Model):
    """One player's report in a case, or the text of an appeal."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="reports")
    reporter = models.ForeignKey(User, models.SET_NULL, null=True, related_name="reports")
    reporter_name = models.CharField(max_length=64)
    note = models.CharField(max_length=LONGEST_NOTE, blank=True)
    message_number = models.PositiveBigIntegerField(default=0)  # The reported message's id, or 0.
    conversation = models.JSONField(default=list)  # Chat messages copied by services/evidence.py.
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint("case", "reporter", "message_number", name="one_say_a_case")
        ]

    def __str__(self) -> str:
        return f"Report {self.pk} in case {self.case_id}"
