from datetime import datetime
from typing import Any

from django.db.models import Q, QuerySet

from accounts.models import User
from accounts.user_data import AbsoluteUrl, UserData
from games.inbox import selectors, services
from games.inbox.kinds import KINDS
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
        """Move a guest's notifications to the account they signed in to, skipping duplicates."""
        lines = guest.inbox.exclude(subject__in=user.inbox.values("subject")).exclude(sender=user)
        lines = lines.filter(kind_name__in=[name for name in KINDS if KINDS[name].carries_over])
        # `MatchData.carry_over` has already moved every seat that it could to the account. Leave
        # out notifications about matches in which the guest still has a seat.
        lines.exclude(match__seats__user=guest).update(user=user)
        guest.inbox.all().delete()

    def expired(self, now: datetime) -> list[QuerySet[Any]]:
        return [Notification.objects.filter(expires_at__lt=now)]
