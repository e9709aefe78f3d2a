from typing import Any

from django.contrib.admin.models import LogEntry
from django.db.models import F
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts.models import User
from accounts.user_data import AbsoluteUrl, UserData
from games.models import Match
from games.moderation.models import AuditEntry, Case, Clearance, Note, Report
from games.moderation.services import held_names, second_factor


class ModerationData(UserData):
    """Cases, with their reports and notes, and the audit log outlive a deleted account.

    LogEntry is never written.
    """

    models = (AuditEntry, Case, Clearance, LogEntry, Note, Report, TOTPDevice)

    def download(self, user: User, absolute_url: AbsoluteUrl) -> dict[str, Any]:
        """The user's own words. Evidence and notes about them are left out: these name others."""
        reports = user.reports.exclude(case__match__state__in=Match.UNFINISHED).order_by("pk")
        notes = Note.objects.filter(author=user).order_by("pk")
        return {
            "reports": list(reports.values("note", "created_at", kind=F("case__kind"))),
            "staff_notes": list(notes.values("text", "written_at")),
        }

    def delete(self, user: User) -> None:
        second_factor.forget_devices(user)
        Note.objects.filter(player=user).delete()

    def carry_over(self, guest: User, user: User) -> None:
        """The account hears how the guest's reports were handled."""
        own = guest.reports.exclude(case__subject__in=[guest, user])
        own.exclude(case__reports__reporter=user).update(reporter=user)
        Note.objects.filter(player=guest).update(player=user)

    def holds_name(self, name: str) -> bool:
        return held_names.is_held(name)
