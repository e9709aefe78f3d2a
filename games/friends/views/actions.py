from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from accounts.models import User
from accounts.visitors import signed_in
from games.live.leaving_the_page import ensure_sure_to_go
from games.models import Match, Room
from khouki_site.common.htmx import HtmxRequest
from khouki_site.common.limits import RateLimit
from khouki_site.common.refusals import Refused

ACTIONS = RateLimit("friend-actions", 120, 60)


def action(act: Callable[..., Match | Room | None]) -> Callable[..., HttpResponse]:
    """Make a POST view for signed-in users. It redirects to the place that `act` returns."""

    @require_POST
    @wraps(act)
    def view(request: HtmxRequest, **arguments: Any) -> HttpResponse:
        ACTIONS.hit(signed_in(request).pk)
        with transaction.atomic():  # Roll the action back if the user must confirm first.
            if place := act(request, **arguments):
                ensure_sure_to_go(request, to=place.match if isinstance(place, Room) else place)
        if not request.htmx:
            return redirect(place or "friends")
        if place:
            return HttpResponseClientRedirect(place.get_absolute_url())
        # This htmx event makes the page's lists of players reload.
        return HttpResponse(status=204, headers={"HX-Trigger": "friends-changed"})

    return view


def player(pk: int) -> User:
    if not (found := get_object_or_404(User, pk=pk)).is_active:
        raise Refused(_("This player has deleted their account."))
    return found
