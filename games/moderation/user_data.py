from datetime import datetime
from typing import Any

from django.contrib.admin.models import LogEntry
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts.models import Sanction, User
from accounts.user_data import AbsoluteUrl, UserData
from games.about.retention import RECORDS_KEPT
from games.models import Match
from games.moderation.models import AuditEntry, Case, Clearance, HeldName, Note, Report
from games.moderation.services import erasure, held_names, second_factor


class ModerationData(UserData):
    """Cases and the audit log are kept, anonymised, for a while after an account is deleted."""

    # Django admin's LogEntry is never written. It is listed because it has a foreign key to User.
    models = (AuditEntry, Case, Clearance, LogEntry, Note, Report, TOTPDevice)

    def download(self, user: User, absolute_url: AbsoluteUrl) -> dict[str, Any]:
        """Export only what the user wrote. Evidence and notes about them would expose others."""
        reports = user.reports.exclude(case__match__state__in=Match.UNFINISHED).order_by("pk")
        notes = Note.objects.filter(author=user).order_by("pk")
        return {
            "reports": list(reports.values("note", "created_at", kind=F("case__kind"))),
            "staff_notes": list(notes.values("text", "written_at")),
        }

    def delete(self, user: User) -> None:
        second_factor.forget_devices(user)
        Note.objects.filter(player=user).delete()
        erasure.erase_copies(now=timezone.now(), only=user)

    def carry_over(self, guest: User, user: User) -> None:
        """Move the reports filed by a guest, and staff notes about the guest, to their account."""
        own = guest.reports.exclude(case__subject__in=[guest, user])
        own.exclude(case__reports__reporter=user).update(reporter=user)
        Note.objects.filter(player=guest).update(player=user)

    def holds_name(self, name: str) -> bool:
        return held_names.is_held(name)

    def expired(self, now: datetime) -> list[QuerySet[Any]]:
        """Old rows in deletion order: one with a PROTECT foreign key precedes its target."""
        cutoff = now - RECORDS_KEPT
        never_decided = erasure.accuses_someone_gone() & Q(decided_at=None, opened_at__lt=cutoff)
        cases = Case.objects.filter(Q(decided_at__lt=cutoff) | never_decided)
        # Keep a case while its sanction has an open appeal, because moderators need its evidence.
        appeals = Case.objects.open().appeals().filter(opened_at__gte=cutoff)
        cases = cases.exclude(sanction__in=appeals.values("sanction"))
        cases = cases.exclude(sanction__copies__in=appeals.values("sanction"))
        running = Sanction.objects.in_force().filter(kind__in=Sanction.RESTRICTING)
        of_deleted = Sanction.objects.filter(user__kind=User.Kind.DELETED, created_at__lt=cutoff)
        return [
            AuditEntry.erasable.filter(Q(case__in=cases) | Q(case=None, at__lt=cutoff)),
            cases.filter(entries=None),
            of_deleted.exclude(pk__in=running).filter(entries=None, cases=None, copies=None),
            HeldName.objects.exclude(ban__in=running),
            Note.objects.filter(case=None, written_at__lt=cutoff),
            Clearance.objects.filter(at__lt=cutoff),
        ]

    def erase_leftovers(self, now: datetime) -> None:
        """Erase deleted users' names and text that had to be kept at first, as for an open case."""
        erasure.erase_copies(now=now)
        erasure.erase_removed_names(now=now)
