"""The lobby, which is the same for everyone who reads one language."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.safestring import SafeString

from games.lobby.quick_match import queue
from games.matches import presence
from games.models import Match, Origin, Presence, Seat

OPEN_TABLES, LIVE_MATCHES = 20, 6


def lobby_html(languages: Iterable[str]) -> dict[str, SafeString]:
    public = Match.objects.filter(public=True).with_seats().order_by("-ended_at", "-pk")
    someone_is_there = Exists(
        Presence.objects.filter(match=OuterRef("pk"), user__seats__match=OuterRef("pk"))
    )
    waiting = public.filter(someone_is_there, state=Match.State.WAITING, origin=Origin.TABLE)
    last_seat_is_taken = Exists(
        Seat.objects.filter(match=OuterRef("pk"), index=OuterRef("size") - 1)
    )
    context = {
        "tables": list(waiting.exclude(last_seat_is_taken)[:OPEN_TABLES]),
        "live": list(public.playing()[:LIVE_MATCHES]),
        "online": presence.people_online(),
        "searching": queue.waiting().count(),
    }
    rendered = {}
    for language in languages:
        with translation.override(language):
            rendered[language] = SafeString(render_to_string("lobby/listing.html", context).strip())
    return rendered
