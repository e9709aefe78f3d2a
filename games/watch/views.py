import re

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts import lost_guests
from accounts.visitors import visitor
from games.models import Match
from games.play.views.match import page_context
from games.replays import rates, timeline
from games.replays.positions import Viewpoint
from games.replays.views.viewer import ReplayRequest
from games.table import states
from games.watch import programme

REMEMBERED = 8  # How many codes of matches already shown are kept in the URL's `seen` parameter.
LONGEST_SEEN = 200  # Characters.
CODE = re.compile(r"[a-z0-9]{12}")


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    rates.charge(rates.VIEWINGS, request, moves=0)
    lost_guests.recover(request)
    user = visitor(request)
    seen = CODE.findall(request.GET.get("seen", "")[:LONGEST_SEEN])
    shown = programme.next_for(user, seen)
    if shown is None:
        return render(request, "watch/nothing.html")
    if isinstance(shown, Match):
        match, template = shown, "watch/live.html"
        context = page_context(states.load(match), user)
        context["stalls_after"] = programme.STALLS_AFTER.seconds
    else:
        match, template = shown.match, "watch/pick.html"
        rates.charge(rates.VIEWINGS, request, moves=match.move_count)
        start = ReplayRequest(timeline.load(match), 0, Viewpoint(0))
        context = start.context(request) | {"pick": shown}
    context |= {"is_first": not seen, "seen": ".".join([*seen, match.code][-REMEMBERED:])}
    return render(request, template, context)
