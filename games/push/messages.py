"""Builds a push message from one notification's text and a count of the other notifications."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.templatetags.static import static
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.blocks import avoided_by
from accounts.models import Sanction, User
from games.inbox.models import Notification
from games.push import nights
from games.push.models import Subscription
from khouki_site.common import zones
from khouki_site.common.persian import local_digits

LONGEST_TEXT = 300  # In characters. Push services accept at most 4,096 bytes per message.


@dataclass(frozen=True)
class Message:
    content: bytes  # JSON, for the service worker.
    seconds_to_live: int
    urgent: bool


def compose(
    subscription: Subscription, lines: Sequence[Notification], now: datetime
) -> Message | None:
    """Return one push message that covers all the notifications, or None if none may be sent."""
    if not (lines := _allowed(subscription.user, lines)):
        return None
    first = max(lines, key=lambda line: (line.kind.urgent, line.kind.needs_action, line.posted_at))
    with translation.override(subscription.user.language), zones.override(subscription.zone):
        content = _notification(first, others=len(lines) - 1)
    # The message expires when quiet hours begin, so an offline phone does not get it at night.
    nightfall = nights.next_time(nights.BEGIN, now, subscription.zone)
    ends = min(nightfall, max(line.expires_at for line in lines))
    return Message(
        content=json.dumps(content, ensure_ascii=False).encode(),
        seconds_to_live=max(0, int((ends - now).total_seconds())),
        urgent=first.kind.urgent,
    )


def _allowed(user: User, lines: Sequence[Notification]) -> Sequence[Notification]:
    """Drop notifications from blocked or banned senders.

    A banned user gets only those with no sender and no match, such as news of a sanction.
    """
    if not lines:
        return lines
    people = {user.pk} | {line.sender_id for line in lines if line.sender_id}
    bans = Sanction.objects.bans_in_force().filter(user__in=people)
    banned = set(bans.values_list("user", flat=True))
    if user.pk in banned:
        return [line for line in lines if not (line.sender_id or line.match_id)]
    silenced = banned | avoided_by(user)
    return [line for line in lines if line.sender_id not in silenced]


def _notification(line: Notification, *, others: int) -> dict[str, str]:
    body, inbox = line.text[:LONGEST_TEXT], reverse("inbox")
    if others:
        more = ngettext(
            "And %(count)s more in your inbox.", "And %(count)s more in your inbox.", others
        )
        body += "\n" + more % {"count": local_digits(others)}
    return {
        "title": _("Khouki"),
        "body": body,
        # Link to the inbox if the notification has buttons, because they are shown there.
        "url": inbox if others or line.kind.buttons else line.url or inbox,
        "tag": line.subject,  # A newer notification with the same tag replaces the older.
        "icon": static("art/apple-touch-icon.png"),
        "lang": translation.get_language() or "",
        "dir": "rtl" if translation.get_language_bidi() else "ltr",
    }
