"""What the site keeps about one person, for them to download."""

from collections.abc import Callable
from typing import Any

from django.db.models import F

from accounts.models import User
from games.models import Match, Seat

_UNDER_WAY = (Match.State.WAITING, Match.State.PLAYING)


def collect(*, user: User, record_url: Callable[[str], str]) -> dict[str, Any]:
    """Nothing of a match in progress is in it: not even its code, or what was said there."""
    settings = ("avatar", "language", "theme", "sound", "chat")
    blocks = user.blocks.select_related("blocked").order_by("pk")
    messages = user.chat_messages.exclude(match__state__in=_UNDER_WAY).order_by("pk")
    # Only their own words: the evidence that a report holds is other people's.
    reports = user.reports.exclude(case__match__state__in=_UNDER_WAY).order_by("pk")
    return {
        "format": "khouki-account",
        "version": 1,
        "name": user.own_name,
        "kind": user.kind,
        "joined": user.date_joined,
        "last_sign_in": user.last_login,
        "settings": {name: getattr(user, name) for name in settings},
        "blocked": [{"name": block.blocked.name, "since": block.created_at} for block in blocks],
        "sanctions": list(
            user.sanctions.order_by("pk").values(
                "kind", "reason", "created_at", "expires_at", "lifted_at"
            )
        ),
        "ratings": list(user.ratings.values("pool", "points", "mu", "sigma", "matches", "wins")),
        "rating_changes": list(
            user.rating_changes.order_by("pk").values(
                "gain",
                "points",
                code=F("entry__match__code"),
                kind=F("entry__kind"),
                at=F("entry__at"),
            )
        ),
        "reports": list(reports.values("note", "created_at", kind=F("case__kind"))),
        "matches": _matches(user, record_url),
        "messages": list(messages.values("phrase", "text", "at", code=F("match__code"))),
    }


def _matches(user: User, record_url: Callable[[str], str]) -> list[dict[str, Any]]:
    """Each links to its record: replaying thousands of games here would hold up live ones."""
    rows = (
        Seat.objects.filter(user=user, match__state=Match.State.FINISHED)
        .order_by("pk")
        .values(
            "place",
            "left_at",
            "departure",
            seat=F("index"),
            code=F("match__code"),
            seats=F("match__size"),
            origin=F("match__origin"),
            public=F("match__public"),
            rated=F("match__rated"),
            started_at=F("match__started_at"),
            ended_at=F("match__ended_at"),
            ending=F("match__end_reason"),
        )
    )
    return [{**row, "record": record_url(row["code"])} for row in rows]
