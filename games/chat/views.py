"""Chat is fetched, not broadcast, because each reader has their own blocks and settings."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from accounts.models import User
from accounts.visitors import signed_in, visitor
from games.chat import services as chat
from games.matches import snapshots
from games.matches.snapshots import Snapshot
from games.models import Match
from games.models.chat import PHRASES, REACTIONS
from khouki_site.common.htmx import seconds_to_refresh
from khouki_site.common.refusals import Refused

FRESH_FOR = timedelta(seconds=30)  # Only newer messages also pop up at their sender's seat.


@require_http_methods(["GET", "POST"])
def talk(request: HttpRequest, code: str) -> HttpResponse:
    match = get_object_or_404(Match, code=code)
    if phrase := request.POST.get("phrase"):
        chat.say_phrase(match=match, user=signed_in(request), phrase=phrase)
    elif request.method == "POST":
        chat.say_text(match=match, user=signed_in(request), text=request.POST.get("text", ""))
    context = chat_context(snapshots.load(match), visitor(request))
    return render(request, "chat/update.html", {"match": match, **context})


def chat_context(snapshot: Snapshot, user: User | None) -> dict[str, Any]:
    if user is None or not snapshot.seat_of(user):
        return {}
    match, seats = snapshot.match, {seat.user_id: seat.index for seat in snapshot.people}
    context: dict[str, Any] = {
        "may_read": True,
        "lines": [
            (line, seats.get(line.user_id)) for line in chat.readable(match=match, user=user)
        ],
        "fresh_since": timezone.now() - FRESH_FOR,
        "chat_days": settings.CHAT_DAYS,
        "phrases": PHRASES,
        "reactions": REACTIONS,
    }
    try:
        chat.ensure_may_speak(match, user)
        context["may_speak"] = True
        chat.ensure_may_type(match, user)
        readers = chat.text_readers(match=match, user=user)
        context |= {"may_type": True, "nobody_reads": not any(readers), "all_read": all(readers)}
    except Refused as refusal:
        context["chat_limit"] = str(refusal)
        context["unlocks_after"] = refusal.until and seconds_to_refresh(refusal.until)
    return context
