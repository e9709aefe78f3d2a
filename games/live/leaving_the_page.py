"""Asks a player to confirm an action that would take them away from their timed match."""

from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.visitors import signed_in
from games.models import Match
from games.models.match import IS_SLOW
from khouki_site.common.refusals import AreYouSure


class ClockIsRunning(AreYouSure):
    reason = _("Your clock keeps running if you go, and you may lose your match. Go anyway?")


def ensure_sure_to_go(request: HttpRequest, *, to: Match | None = None) -> None:
    timed = Match.objects.unfinished().exclude(state=Match.State.WAITING).exclude(IS_SLOW)
    own = timed.filter(seats__user=signed_in(request), seats__left_at=None).exclude(clock=None)
    if "sure" not in request.POST and any(match != to for match in own):
        raise ClockIsRunning
