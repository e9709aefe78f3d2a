from typing import Any

from django.contrib.admin.models import LogEntry
from django.db.models import F
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts.models import User
from accounts.user_data import AbsoluteUrl, UserData
from games.models import Match
from games.moderation.models import AuditEntry, Case, Report
from games.moderation.services import held_names, second_factor


class ModerationData(UserData):
    """Cases, reports and the audit log outlive a deleted account. LogEntry is never written."""

    models = (AuditEntry, Case, LogEntry, Report, TOTPDevice)

    def download(self, user: User, absolute_url: AbsoluteUrl) -> dict[str, Any]:
        """The user's own report notes. Evidence is left out: it holds other people's messages."""
        reports = user.reports.exclude(case__match__state__in=Match.UNFINISHED).order_by("pk")
        return {"reports": list(reports.values("note", "created_at", kind=F("case__kind")))}

    def delete(self, user: User) -> None:
        second_factor.forget_devices(user)

    def carry_over(self, guest: User, user: User) -> None:
        """The account hears how the guest's reports were handled."""
        own = guest.reports.exclude(case__subject__in=[guest, user])
        own.exclude(case__reports__reporter=user).update(reporter=user)

    def holds_name(self, name: str) -> bool:
        return held_names.is_held(name)
