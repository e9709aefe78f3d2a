from typing import Any
from urllib.parse import urlsplit

from accounts.models import User
from accounts.user_data import AbsoluteUrl, UserData
from games.push import subscriptions
from games.push.models import Subscription


class PushData(UserData):
    models = (Subscription,)

    def download(self, user: User, absolute_url: AbsoluteUrl) -> dict[str, Any]:
        """Without the endpoints' paths and keys, which are the browsers' secrets."""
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
