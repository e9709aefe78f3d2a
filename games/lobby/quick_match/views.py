"""Views for the quick match search, which is shown in a status bar on every page."""

import zlib
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import get_language
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from accounts import blocks
from accounts.models import User
from accounts.visitors import user_or_new_guest, visitor
from games.live.notice import notice
from games.lobby.quick_match import queue
from games.models import Ticket
from games.table.forms import SizeForm
from khouki_site.common.forms import posted
from khouki_site.common.htmx import HtmxRequest
from khouki_site.common.resending import repeatable

# A page that loads up to this long after the pairing still redirects to the match.
FOLLOWS_BACK = timedelta(seconds=5)


class SinceForm(forms.Form):
    since = forms.DateTimeField()


@require_POST
def search(request: HttpRequest) -> HttpResponse:
    size = posted(SizeForm, request)["size"]
    return redirect(queue.search(user=user_or_new_guest(request), size=size) or "home")


@require_POST
def cancel(request: HtmxRequest) -> HttpResponse:
    if user := visitor(request):
        queue.cancel(user=user)
    return status_bar(request)


@repeatable
@require_POST
def suspend(request: HttpRequest) -> HttpResponse:
    if user := visitor(request):
        queue.suspend(user=user)
    return HttpResponse(status=204)


@repeatable
@require_POST
def status_bar(request: HtmxRequest) -> HttpResponse:
    """Keep the search alive, and redirect to its match if paired since this page was loaded."""
    since: datetime = posted(SinceForm, request)["since"]
    if user := visitor(request):
        queue.renew(user=user)
    status = search_context(user)
    ticket = status["ticket"]
    if ticket and ticket.match and ticket.match.is_playing and ticket.paired_at > since:
        table = ticket.match.get_absolute_url()
        if not (request.htmx.current_url or "").endswith(table):
            return HttpResponseClientRedirect(table)
    if request.POST.get("have") == status["digest"]:
        return HttpResponse(status=204)
    return render(request, "includes/status_bar.html", {"search": status})


def search_context(user: User | None) -> dict[str, Any]:
    now = timezone.now()
    ticket = Ticket.objects.filter(user=user).select_related("match").first() if user else None
    context: dict[str, Any] = {"since": (now - FOLLOWS_BACK).isoformat(), "ticket": ticket}
    if ticket and ticket.paired_at:
        context["just_paired"] = now - ticket.paired_at < FOLLOWS_BACK
    elif ticket:
        context["waiting"] = _possible_opponents(ticket) + 1
        has_waited = now - ticket.created_at >= queue.BOT_OFFERED_AFTER
        context["offer_bot"] = has_waited or context["waiting"] == 1
        context["met_enough"] = _met_enough(ticket)
    context["digest"] = _digest(user, ticket, context)
    return context


def _possible_opponents(ticket: Ticket) -> int:
    others = queue.waiting().exclude(pk=ticket.pk)
    fitting = others.filter(Q(size=None) | Q(size=ticket.size)) if ticket.size else others
    users = set(fitting.values_list("user", flat=True))
    return len(users - blocks.avoided_by_any([ticket.user_id])) if users else 0


def _met_enough(ticket: Ticket) -> QuerySet[User]:
    """Return the users whom the searcher has played too often today for another rated match."""
    if not ticket.met_enough:
        return User.objects.none()
    others = User.objects.filter(pk__in=ticket.met_enough).order_by("pk")
    return blocks.without_blocked(others, by=User(pk=ticket.user_id))


def _digest(user: User | None, ticket: Ticket | None, context: dict[str, Any]) -> str:
    """Hash what the status bar shows, so that a poll can skip rendering if nothing changed."""
    shown = [context.get(name) for name in ("just_paired", "waiting", "offer_bot")]
    markers = [ticket and ticket.pk, user and user.access_version, notice.marker, get_language()]
    return f"{zlib.crc32(repr(shown + markers).encode()):x}"
