from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.forms import GuestNameForm
from accounts.models import User
from accounts.visitors import signed_in, user_or_new_guest, visitor
from games.friends import friendships, links, selectors
from games.friends.models import Privacy
from games.friends.views.actions import ACTIONS, action, player
from games.matches import tables
from games.models import Seat
from games.models.faces import told_apart
from khouki_site.common.htmx import HtmxRequest
from khouki_site.common.refusals import Invalid, Refused

FRIENDS_A_PAGE, MOST_OPPONENTS, MOST_SENT = 60, 10, 20


class PrivacyForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Privacy
        fields = ["requests_from", "shows_presence"]


@require_safe
def page(request: HtmxRequest) -> HttpResponse:
    if (user := visitor(request)) is None:
        return render(request, "friends/friends.html")
    context = _people(user, request.GET.get("page"))
    if request.htmx:
        return render(request, "friends/people.html", context)
    privacy = Privacy.of(user)
    context |= {"form": PrivacyForm(instance=privacy), "link": links.path_of(privacy)}
    return render(request, "friends/friends.html", context)


@require_safe
def tie(request: HttpRequest, pk: int) -> HttpResponse:
    """Render a profile's friend buttons. A guest's id gives a 404, so their name is not exposed."""
    shown = get_object_or_404(User, pk=pk, kind=User.Kind.REGISTERED)
    return render(request, "friends/on_profile.html#buttons", {"player": shown})


@require_safe
def people_at(request: HttpRequest, code: str) -> HttpResponse:
    """Render the list of opponents on a match's result sheet. It is empty for non-players."""
    user = visitor(request)
    seats = told_apart(Seat.objects.filter(match__code=code).select_related("user"))
    faces = {seat.user: seat.face for seat in seats if seat.user}
    ties = selectors.ties(user, faces) if user and user in faces else []
    context = {"ties": [(tie, faces[tie.player]) for tie in ties]}
    return render(request, "friends/result_sheet.html#people", context)


@require_POST
def save_privacy(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    ACTIONS.hit(user.pk)
    form = PrivacyForm(request.POST, instance=Privacy.objects.get_or_create(user=user)[0])
    if not form.is_valid():
        raise Invalid
    form.save()
    messages.success(request, _("Your settings are saved."))
    return redirect("friends")


@require_POST
def renew_link(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    ACTIONS.hit(user.pk)
    friendships.renew_link(user=user)
    messages.success(request, _("You have a new link. The old one no longer works."))
    return redirect("friends")


@require_http_methods(["GET", "HEAD", "POST"])
def link(request: HttpRequest, token: str) -> HttpResponse:
    if (owner := links.owner_of(token)) is None:
        raise Http404
    known = visitor(request)
    if known and (known == owner or selectors.are_friends(known, owner)):
        return redirect("friends")
    form = GuestNameForm(request.POST if request.method == "POST" else None, label_suffix="")
    if known and known.own_name:
        del form.fields["name"]
    if form.is_valid():
        try:
            _ask_by_link(user_or_new_guest(request), owner, form.cleaned_data.get("name"))
            return redirect("friends")
        except Refused as refusal:
            form.add_error(None, str(refusal))
    return render(request, "friends/link.html", {"owner": owner, "form": form})


@action
def ask(request: HttpRequest, pk: int) -> None:
    friendships.ask(user=signed_in(request), other=player(pk))


@action
def accept(request: HttpRequest, pk: int) -> None:
    friendships.accept(user=signed_in(request), other=player(pk))


@action
def decline(request: HttpRequest, pk: int) -> None:
    friendships.decline(user=signed_in(request), other=player(pk))


@action
def end(request: HttpRequest, pk: int) -> None:
    friendships.end(user=signed_in(request), other=player(pk))


@transaction.atomic
def _ask_by_link(user: User, owner: User, name: str | None) -> None:
    ACTIONS.hit(user.pk)
    friendships.ask(user=user, other=owner, by_link=True)
    if name:  # name_guest locks matches. To avoid deadlock, it runs after ask() has locked users.
        tables.name_guest(guest=user, name=name)


def _people(user: User, page: str | None) -> dict[str, Any]:
    received = user.requests_received.to_answer().select_related("sender")
    sent = user.requests_sent.shown_as_sent().select_related("recipient")
    recent = selectors.ties(user, selectors.recent_opponents(user, MOST_OPPONENTS))
    return {
        "received": received.order_by("-sent_at"),
        "friends": Paginator(selectors.friends_of(user), FRIENDS_A_PAGE).get_page(page),
        "sent": Paginator(sent.order_by("-sent_at"), MOST_SENT).page(1),
        "opponents": [one for one in recent if one.state != "friend"],
    }
