"""Views for several players on one phone: adding a player, and revealing the current hand."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import get_language
from django.views.decorators.http import require_POST

from accounts.forms import GuestNameForm
from accounts.visitors import signed_in
from games.matches import phones, snapshots
from games.models import Match
from games.play import forms
from games.play.views.actions import ACTIONS, action
from games.table.rendering import uncovered_html
from khouki_site.common.admission import leads_to_a_table
from khouki_site.common.forms import posted
from khouki_site.common.resending import repeatable


@action
def add_companion(request: HttpRequest, match: Match) -> None:
    name = posted(GuestNameForm, request)["name"]
    phones.add_companion(match_id=match.pk, user=signed_in(request), name=name)


@leads_to_a_table
@repeatable
@require_POST  # POST only, so that no link, prefetch or Back button can reveal a hand.
def hand(request: HttpRequest, code: str) -> HttpResponse:
    snapshot, user = snapshots.load(get_object_or_404(Match, code=code)), signed_in(request)
    ACTIONS.hit(user.pk)
    number = posted(forms.MoveNumberForm, request)["number"]
    seat = phones.seat_to_reveal(snapshot, user=user, number=number)
    return HttpResponse(uncovered_html(snapshot, seat.index, get_language()))
