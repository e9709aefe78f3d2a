"""Cooldowns: a player who keeps leaving public matches waits longer and longer to join one."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import successions
from accounts.models import User
from games.models import Match, MatchEvent, Seat
from games.models.policy import POLICIES
from khouki_site.common.dates import show_wait
from khouki_site.common.persian import local_digits
from khouki_site.common.refusals import NotAllowed

REMEMBERED_FOR = timedelta(days=7)
FORGIVEN = 2
FIRST_WAIT, LONGEST_WAIT = timedelta(minutes=10), timedelta(hours=24)

# Players who lose their seats to timeouts within this period may share one network outage. It is
# long because losing a seat takes three timeouts, which come sooner at some tables than at others.
OUTAGE_WINDOW = timedelta(minutes=5)
OUTAGE_TABLES, OUTAGE_SHARE = 3, 0.25


class MustWait(NotAllowed):
    def __init__(self, leavings: int, wait: timedelta, *, inherited: bool) -> None:
        self.leavings, self.wait, self.inherited = leavings, wait, inherited

    def __str__(self) -> str:
        reason = _(
            "You left %(count)s public matches within seven days, which spoils them for the "
            "others. You can join one again in %(wait)s. Bots and private tables are open to you."
        ) % {"count": local_digits(self.leavings), "wait": show_wait(self.wait)}
        if self.inherited:
            return reason + " " + _("Earlier players in this browser are counted too.")
        return reason


def ensure_no_cooldown(user: User) -> None:
    now = timezone.now()
    recent = _public_leavings().filter(excused=False, at__gt=now - REMEMBERED_FOR)
    leavings = list(recent.filter(successions.own_or_inherited(user)))
    if len(leavings) > FORGIVEN:
        doublings = min(len(leavings) - FORGIVEN - 1, 10)
        latest = max(leaving.at for leaving in leavings)
        wait = latest + min(FIRST_WAIT * 2**doublings, LONGEST_WAIT) - now
        if wait > timedelta():
            inherited = any(leaving.user_id != user.pk for leaving in leavings)
            raise MustWait(len(leavings), wait, inherited=inherited)


def excuse_outage(event: MatchEvent) -> None:
    """Excuse recent timeouts if many tables had them at once, which suggests a network outage."""
    dropped = _public_leavings().filter(
        detail=Seat.Departure.CLOCK, at__gte=event.at - OUTAGE_WINDOW
    )
    hit = set(dropped.values_list("match_id", flat=True))
    if len(hit) >= OUTAGE_TABLES:
        unharmed = Match.objects.playing().listed().exclude(pk__in=hit).count()
        if len(hit) >= OUTAGE_SHARE * (len(hit) + unharmed):
            dropped.filter(excused=False).update(excused=True)


def _public_leavings() -> QuerySet[MatchEvent]:
    origins = [origin for origin, policy in POLICIES.items() if policy.leaving_counts]
    leavings = MatchEvent.objects.filter(kind=MatchEvent.Kind.LEFT)
    return leavings.filter(match__public=True, match__origin__in=origins)
