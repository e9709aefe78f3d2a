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
        """Where both have a line on a subject, the account's stays."""
        lines = guest.inbox.exclude(subject__in=user.inbox.values("subject")).exclude(sender=user)
        lines.exclude(match__seats__user=guest).update(user=user)  # Such a seat stayed behind.
        guest.inbox.all().delete()

    def expired(self, now: datetime) -> list[QuerySet[Any]]:
        return [Notification.objects.filter(expires_at__lt=now)]
