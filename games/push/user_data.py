from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import QuerySet

from accounts.models import User
from accounts.user_data import BATCH, AbsoluteUrl, UserData
from games.push import keys, subscriptions
from games.push.models import Subscription


class PushData(UserData):
    models = (Subscription,)

    def download(self, user: User, absolute_url: AbsoluteUrl) -> dict[str, Any]:
        """The export omits endpoint paths and keys, because they are the browsers' secrets."""
        return {
            "push_subscriptions": [
                {"service": urlsplit(one.endpoint).netloc, "zone": one.zone, "at": one.created_at}
                for one in user.push_subscriptions.order_by("pk")
            ]
        }

    def delete(self, user: User) -> None:
        user.push_subscriptions.all().delete()

    def carry_over(self, guest: User, user: User) -> None:
        guest.push_subscriptions.update(user=user)
        subscriptions.drop_surplus(user)

    def expired(self, now: datetime) -> list[QuerySet[Any]]:
        """Return the subscriptions of browsers signed out remotely, as by a password change."""
        current = Subscription.objects.filter(site_key=keys.public_key()).select_related("user")
        signed_out = [one.pk for one in current if not one.is_signed_in]
        # Keep subscriptions made under another SECRET_KEY for a while: the key may be changed back.
        of_old_keys = Subscription.objects.exclude(site_key=keys.public_key())
        return [
            Subscription.objects.filter(pk__in=signed_out[:BATCH]),
            of_old_keys.filter(created_at__lt=now - timedelta(seconds=settings.SESSION_COOKIE_AGE)),
        ]
