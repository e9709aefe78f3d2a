"""Views for inviting a player to a table or a new slow (correspondence) match, and answering."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from accounts.models import User
from accounts.visitors import signed_in, visitor
from games.friends import invitations, selectors
from games.friends.forms import SlowMatchForm
from games.friends.views.actions import action, player
from games.models import Match
from khouki_site.common.forms import posted


@require_safe
def slow_match(request: HttpRequest, pk: int) -> HttpResponse:
    """Show the invitation form. Give a 404 if the player cannot be invited, to hide their name."""
    user, shown = visitor(request), get_object_or_404(User, pk=pk)
    if not (user and any(tie.may_invite for tie in selectors.ties(user, [shown]))):
        raise Http404
    return render(request, "friends/slow_match.html", {"player": shown})


@action
def invite_to_slow_match(request: HttpRequest, pk: int) -> Match:
    host, chosen = signed_in(request), posted(SlowMatchForm, request)
    return invitations.invite_to_slow_match(host=host, players=[player(pk)], **chosen)


@action
def invite(request: HttpRequest, code: str, pk: int) -> None:
    match = get_object_or_404(Match, code=code)
    invitations.invite(match=match, host=signed_in(request), player=player(pk))


@action
def free_seat(request: HttpRequest, code: str, pk: int) -> None:
    match = get_object_or_404(Match, code=code)
    invitations.free_seat(match_id=match.pk, host=signed_in(request), player_id=pk)


@action
def accept(request: HttpRequest, code: str) -> Match:
    match, seen = get_object_or_404(Match, code=code), request.POST.get("terms")
    invitations.accept(match_id=match.pk, user=signed_in(request), terms_seen=seen)
    return match


@action
def decline(request: HttpRequest, code: str) -> None:
    invitations.decline(match_id=get_object_or_404(Match, code=code).pk, user=signed_in(request))
