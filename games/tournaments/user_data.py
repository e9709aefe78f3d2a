from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q, QuerySet

from accounts import blocks
from accounts.models import User
from accounts.user_data import AbsoluteUrl, UserData
from games.models import Match
from games.tournaments import entering, rounds
from games.tournaments.changes import changing, lock
from games.tournaments.models import Claim, Entry, SpokenCode, Tournament

UNPLAYED_KEPT = timedelta(days=7)


class TournamentData(UserData):
    """A tournament outlives its organiser, and a deleted player stays in it without a name."""

    models = (Claim, Entry, Tournament)
    keeps_guests = ("entries",)

    def download(self, user: User, absolute_url: AbsoluteUrl) -> dict[str, Any]:
        entries = {entry.tournament_id: entry for entry in user.entries.all()}
        tournaments = user.tournaments.all() | Tournament.objects.filter(pk__in=entries)
        return {
            "tournaments": [
                {
                    "name": tournament.name,
                    "link": absolute_url(tournament.get_absolute_url()),
                    "opened_at": tournament.created_at,
                    "organised": tournament.organiser_id == user.pk,
                    "status": entry.status if (entry := entries.get(tournament.pk)) else None,
                    "rank": entry and entry.final_rank,
                    "name_from_organiser": entry and entry.given_name,
                }
                for tournament in tournaments.order_by("pk")
            ]
        }

    def lock(self, *users: User) -> None:
        entered = Entry.objects.filter(user__in=users).values("tournament")
        lock(Tournament.objects.filter(Q(organiser__in=users) | Q(pk__in=entered)))

    def delete(self, user: User) -> None:
        Claim.objects.filter(user=user).delete()
        user.entries.update(given_name="")
        for pk in _unfinished_of(user):
            with changing(pk) as tournament:
                for entry in tournament.entries.filter(user=user).exclude(
                    status=Entry.Status.REMOVED
                ):
                    entry.claims.all().delete()
                    entering.withdraw(entry)
                if tournament.organiser_id == user.pk and tournament.is_open:
                    rounds.finish(tournament)

    def carry_over(self, guest: User, user: User) -> None:
        """On sign-in, move a guest's entries to their account, withdrawing any that cannot move."""
        Claim.objects.filter(user=guest).delete()
        avoided = blocks.avoided_by(user)
        for pk in sorted(guest.entries.values_list("tournament", flat=True)):
            with changing(pk) as tournament:
                entry = tournament.entries.get(user=guest)
                entry.claims.all().delete()
                own = tournament.entries.filter(user=user).first()
                may_take = own is None or _gives_way(own, entry)
                if may_take and tournament.organiser_id not in avoided:
                    tournament.entries.filter(user=user).delete()
                    tournament.entries.filter(pk=entry.pk).update(user=user)
                elif not entry.is_removed:
                    entering.withdraw(entry)

    def expired(self, now: datetime) -> list[QuerySet[Any]]:
        finished = Tournament.objects.filter(
            stage=Tournament.Stage.FINISHED, stage_since__lt=now - UNPLAYED_KEPT
        )
        return [
            SpokenCode.objects.filter(match__state__in=(Match.State.FINISHED, Match.State.CLOSED)),
            SpokenCode.objects.filter(tournament__in=finished),
            SpokenCode.objects.filter(expires_at__lt=now),
            finished.filter(round=0),
        ]


def _gives_way(own: Entry, guests: Entry) -> bool:
    """Whether to drop the account's entry for the guest's: true if only the guest has played."""
    if own.is_removed or guests.is_removed:
        return False
    return guests.placings.exists() and not own.placings.exists()


def _unfinished_of(user: User) -> list[int]:
    return sorted(Tournament.objects.unfinished().of(user).values_list("pk", flat=True))
