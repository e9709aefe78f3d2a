from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db.models import F, Q, QuerySet

from accounts.models import User
from accounts.user_data import AbsoluteUrl, UserData
from games.models import ChatMessage, Match, Member


class ChatData(UserData):
    """A deleted account's messages expire at the usual time, so they can still be reported."""

    models = (ChatMessage,)
    keeps_guests = ("chat_messages",)

    def download(self, user: User, absolute_url: AbsoluteUrl) -> dict[str, Any]:
        messages = user.chat_messages.exclude(match__state__in=Match.UNFINISHED).order_by("pk")
        return {"messages": list(messages.values("phrase", "text", "at", code=F("match__code")))}

    def carry_over(self, guest: User, user: User) -> None:
        """Move a guest's messages to their account, so that reporting one accuses the account."""
        moved = Match.objects.of(user).exclude(seats__user=guest)
        rooms = Member.objects.of(user).exclude(room__members__user=guest).values("room")
        guest.chat_messages.filter(Q(match__in=moved) | Q(room__in=rooms)).update(user=user)

    def expired(self, now: datetime) -> list[QuerySet[Any]]:
        return [ChatMessage.objects.filter(at__lt=now - timedelta(days=settings.CHAT_DAYS))]
