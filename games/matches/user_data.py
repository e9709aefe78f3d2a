from datetime import datetime, timedelta
from typing import Any

from django.db.models import F, QuerySet
from django.urls import reverse

from accounts.models import User
from accounts.user_data import AbsoluteUrl, UserData
from games.matches import leaving, phones, signing_in
from games.models import Match, MatchEvent, Presence, Seat, SeatRequest
from games.models.match import IS_SLOW

CLOSED_TABLES_KEPT = timedelta(days=2)


class MatchData(UserData):
    """A deleted user's matches are kept for the other players, with the user's name removed."""

    models = (Match, MatchEvent, Presence, Seat, SeatRequest)
    keeps_guests = ("seats",)

    def download(self, user: User, absolute_url: AbsoluteUrl) -> dict[str, Any]:
        """Export the user's matches with links to their moves: replaying them all is too slow."""
        finished = user.seats.filter(match__state=Match.State.FINISHED).order_by("pk")
        rows = finished.values(
            "place",
            "left_at",
            "departure",
            seat=F("index"),
            code=F("match__code"),
            seats=F("match__size"),
            origin=F("match__origin"),
            public=F("match__public"),
            seconds_a_move=F("match__clock"),
            rated=F("match__rated"),
            started_at=F("match__started_at"),
            ended_at=F("match__ended_at"),
            ending=F("match__end_reason"),
        )
        slow = Match.objects.unfinished().of(user).filter(IS_SLOW).order_by("pk")
        return {
            "slow_matches": [
                {
                    "link": absolute_url(match.get_absolute_url()),
                    "state": match.state,
                    "seconds_a_move": match.clock,
                    "turn_ends_at": match.turn_ends_at,
                }
                for match in slow
            ],
            "matches": [
                {**row, "record": absolute_url(reverse("record", args=[row["code"]]))}
                for row in rows
            ],
            "names_on_this_phone": phones.given_names(user),
        }

    def lock(self, *users: User) -> None:
        Match.objects.of_any(*users).lock()

    def delete(self, user: User) -> None:
        SeatRequest.objects.filter(user=user).delete()
        phones.erase_names(user)
        leaving.leave_everything(user=user, by_choice=True)

    def carry_over(self, guest: User, user: User) -> None:
        signing_in.carry_matches(guest=guest, user=user)

    def carry_over_warnings(self, guest: User) -> list[str]:
        return signing_in.warnings(guest)

    def expired(self, now: datetime) -> list[QuerySet[Any]]:
        """Return the tables that closed before the deal and have no chat messages left."""
        closed = Match.objects.filter(state=Match.State.CLOSED, messages=None)
        return [closed.filter(ended_at__lt=now - CLOSED_TABLES_KEPT)]
