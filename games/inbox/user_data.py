from datetime import datetime
from typing import Any

from django.db.models import Q, QuerySet

from accounts.models import User
from accounts.user_data import AbsoluteUrl, UserData
from games.inbox import selectors, services
from games.inbox.models import Notification


class InboxData(UserData):
    models = (Notification,)

    def download(self, user: User, absolute_url: AbsoluteUrl) -> dict[str, Any]:
        return {
            "inbox": [
                {"kind": line.kind_name, "text": line.text, "at": line.posted_at}
                for line in selectors.lines_of(user)
            ]
        }

    def delete(self, user: User) -> None:
        services.remove(Notification.objects.filter(Q(user=user) | Q(sender=user)))

    def carry_over(self, guest: User, user: User) -> None:
        """Move the guest's notifications, except on subjects where the account has its own."""
        lines = guest.inbox.exclude(subject__in=user.inbox.values("subject")).exclude(sender=user)
        # Skip matches in which the guest's seat did not move to the account.
        lines.exclude(match__seats__user=guest).update(user=user)
        guest.inbox.all().delete()

    def expired(self, now: datetime) -> list[QuerySet[Any]]:
        return [Notification.objects.filter(expires_at__lt=now)]
