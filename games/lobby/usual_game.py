"""Works out which kind of game a player usually starts, for the home page's main button."""

from collections import Counter
from typing import Any, Literal, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet, Subquery

from accounts.models import User
from games.models import Member, Origin, Room, Seat
from games.rules import CLASSIC

RECENT_MATCHES = 5  # Few enough that a new habit soon takes over.
CHOSEN_FREELY = (Origin.BOT, Origin.QUICK, Origin.PHONE, Origin.ROOM, Origin.REMATCH)


class UsualGame(NamedTuple):
    kind: Literal["bots", "quick", "phone", "room"]
    level: str = ""
    size: int = 2
    ruleset: str = CLASSIC.name
    room: Room | None = None


def usual_game(user: User) -> UsualGame | None:
    """Return the commonest game among the user's recent matches. The latest wins a tie."""
    at_the_table = Seat.objects.filter(match=OuterRef("match"))
    recent: QuerySet[Any] = (
        Seat.objects.filter(user=user, match__origin__in=CHOSEN_FREELY)
        .select_related("match__room__owner")
        .annotate(
            level=Subquery(at_the_table.exclude(bot="").values("bot")[:1]),
            had_company=Exists(at_the_table.filter(user__isnull=False).exclude(user=user)),
            is_in_room=Exists(Member.objects.of(user).filter(room=OuterRef("match__room"))),
        )
        .order_by("-pk")
    )
    games: Counter[UsualGame] = Counter()
    for seat in recent[:RECENT_MATCHES]:
        match = seat.match
        if seat.is_in_room:
            games[UsualGame("room", room=match.room)] += 1
        elif match.origin == Origin.QUICK:
            games[UsualGame("quick", size=match.size)] += 1
        elif match.origin == Origin.ROOM or seat.had_company:
            continue  # A room that the user has left, or a rematch with people.
        elif match.shared_phone:
            games[UsualGame("phone")] += 1
        elif seat.level:
            games[UsualGame("bots", seat.level, match.size, match.ruleset)] += 1
    return games.most_common(1)[0][0] if games else None
