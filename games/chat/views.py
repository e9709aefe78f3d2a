"""Chat is fetched, not broadcast, because each reader has their own blocks and settings."""

from collections.abc import Mapping, Sequence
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
from games.chat.audiences import Place, audience_at
from games.matches import snapshots
from games.matches.snapshots import Snapshot
from games.models import Match, Seat
from games.models.chat import PHRASES, REACTIONS
from khouki_site.common.htmx import seconds_to_refresh
from khouki_site.common.refusals import Refused

# A message younger than this pops up at its sender's seat, as well as appearing in the chat.
FRESH_FOR = timedelta(seconds=30)


@require_http_methods(["GET", "POST"])
def talk(request: HttpRequest, code: str) -> HttpResponse:
    match = get_object_or_404(Match, code=code)
    say_what_was_posted(request, match)
    context = chat_context(snapshots.load(match), visitor(request))
    return render(request, "chat/update.html", {"match": match, **context})


def say_what_was_posted(request: HttpRequest, place: Place) -> None:
    if phrase := request.POST.get("phrase"):
        chat.say_phrase(place=place, user=signed_in(request), phrase=phrase)
    elif request.method == "POST":
        chat.say_text(place=place, user=signed_in(request), text=request.POST.get("text", ""))


def chat_context(snapshot: Snapshot, user: User | None) -> dict[str, Any]:
    if user is None or not snapshot.seat_of(user) or not snapshot.has_chat:
        return {}
    return talk_context(snapshot.match, user, seats=snapshot.people, names={})


def talk_context(
    place: Place, user: User, *, seats: Sequence[Seat], names: Mapping[int | None, str]
) -> dict[str, Any]:
    """`names` holds, by user id, the names to show in place of the speakers' own."""
    seat_of = {seat.user_id: seat for seat in seats}
    context: dict[str, Any] = {
        "may_read": True,
        "chat_url": f"{place.get_absolute_url()}chat/",
        "lines": [
            (line, seat_of.get(line.user_id), names.get(line.user_id) or line.user.name)
            for line in chat.readable(place=place, user=user)
        ],
        "fresh_since": timezone.now() - FRESH_FOR,
        "chat_days": settings.CHAT_DAYS,
        "phrases": PHRASES,
        "reactions": REACTIONS,
    }
    try:
        chat.ensure_may_speak(place, user)
        context["may_speak"] = True
        audience_at(place).ensure_may_type(user)
        readers = chat.text_readers(place=place, user=user)
        context |= {"may_type": True, "nobody_reads": not any(readers), "all_read": all(readers)}
    except Refused as refusal:
        context["chat_limit"] = str(refusal)
        context["unlocks_after"] = refusal.until and seconds_to_refresh(refusal.until)
    return context
