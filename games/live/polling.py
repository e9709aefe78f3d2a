"""Live pages over plain HTTP, for networks that break WebSockets."""

import zlib
from collections.abc import Iterable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from accounts.visitors import visitor
from games.live.notice import notice
from games.live.visits import visits
from games.table.updates import milliseconds


def poll_response(request: HttpRequest, room: int | None, fragments: Iterable[str]) -> HttpResponse:
    """What the socket would send, or 204 if the page has it already."""
    user = visitor(request)
    browser = request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")[:32]
    visits.polled(room, user.pk if user else None, browser)
    html = "".join(fragments)
    digest = f"{zlib.crc32(html.encode()):x}"
    headers = {"X-Digest": digest, "X-Now": milliseconds(timezone.now()), "X-Notice": notice.stamp}
    if request.GET.get("have") == digest:
        return HttpResponse(status=204, headers=headers)
    return HttpResponse(html, headers=headers)
