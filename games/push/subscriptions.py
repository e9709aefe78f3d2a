import hashlib

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.sanctions import ensure_may_play
from accounts.services import lock_acting_user
from games.push import endpoints, keys
from games.push.models import Subscription
from khouki_site.common.limits import RateLimit
from khouki_site.common.refusals import Invalid, Refused

MOST_BROWSERS = 10
SUBSCRIBING = RateLimit("push-subscriptions", 30, 3600)


def subscribe(*, user: User, endpoint: str, p256dh: str, auth: str, zone: str) -> Subscription:
    """Save a browser's subscription. Beyond `MOST_BROWSERS`, the user's oldest one is deleted."""
    if not endpoints.push_is_offered():
        raise Refused(_("This site does not send notifications. Your news is in the inbox."))
    SUBSCRIBING.hit(user.pk)
    ensure_may_play(user)
    if not (service := endpoints.service_of(endpoint)):
        raise Invalid(_("This site cannot send notifications to this browser."))
    if not keys.can_encrypt_for(p256dh=p256dh, auth=auth):
        raise Invalid
    now = timezone.now()
    with transaction.atomic():
        lock_acting_user(user)
        subscription, _new = Subscription.objects.update_or_create(
            token=hashlib.sha256(endpoint.encode()).hexdigest(),
            defaults={
                "user": user,
                "endpoint": endpoint,
                "service": service,
                "p256dh": p256dh,
                "auth": auth,
                "site_key": keys.public_key(),
                "zone": zone,
                "session_hash": user.get_session_auth_hash(),
                "created_at": now,
                "told_until": now,
            },
        )
        drop_surplus(user)
    return subscription


def unsubscribe(*, token: str) -> None:
    Subscription.objects.filter(token=token).delete()


def renew(*, token: str, user: User, zone: str) -> bool:
    """Update the session hash and time zone, or unsubscribe if the user or VAPID key changed."""
    own = user.push_subscriptions.filter(token=token, site_key=keys.public_key())
    if own.update(session_hash=user.get_session_auth_hash(), zone=zone):
        return True
    unsubscribe(token=token)
    return False


def drop_surplus(user: User) -> None:
    newest_first = user.push_subscriptions.order_by("-created_at").values_list("pk", flat=True)
    Subscription.objects.filter(pk__in=list(newest_first[MOST_BROWSERS:])).delete()
