"""Copies chat messages into a report. The copies are the only private chat that staff can read."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from django.conf import settings
from django.db.models import QuerySet
from django.utils import translation

from games.models import ChatMessage, Match
from games.moderation.models import Report

AROUND = 5


class QuotedMessage(NamedTuple):
    number: int
    speaker: int
    name: str
    face: str
    text: str
    at: datetime
    reported: bool


def around(message: ChatMessage, heard: QuerySet[ChatMessage]) -> list[dict[str, Any]]:
    """Copy the message and its neighbours in `heard`, the messages sent to the reporter's chat."""
    talk = heard.select_related("user")
    before = talk.filter(pk__lt=message.pk).order_by("-pk")[:AROUND]
    after = talk.filter(pk__gt=message.pk).order_by("pk")[:AROUND]
    return _copies([*before, message, *after])


def latest_if_public(match: Match | None) -> list[dict[str, Any]]:
    if match is None or not match.public:
        return []
    return _copies(match.messages.select_related("user").order_by("-pk")[: 2 * AROUND])


def conversation(reports: Iterable[Report]) -> list[QuotedMessage]:
    """Merge the messages that several reports copied into one conversation."""
    kept = {line["number"]: line for report in reports for line in report.conversation}
    reported = {report.message_number for report in reports}
    return [
        QuotedMessage(
            **line | {"at": datetime.fromisoformat(line["at"]), "reported": number in reported}
        )
        for number, line in sorted(kept.items())
    ]


def _copies(messages: Iterable[ChatMessage]) -> list[dict[str, Any]]:
    with translation.override(settings.LANGUAGE_CODE):
        return [
            {
                "number": message.pk,
                "speaker": message.user_id,
                "name": message.user.name,
                "face": message.user.avatar,
                "text": str(message),
                "at": message.at.isoformat(),
            }
            for message in messages
        ]
