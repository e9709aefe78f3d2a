from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from accounts.visitors import signed_in, visitor
from games.inbox import selectors, services
from games.live.polling import poll_response
from games.table import updates
from khouki_site.common import lanes
from khouki_site.common.admission import served_by
from khouki_site.common.htmx import HtmxRequest
from khouki_site.common.lanes import Priority


@require_safe
def inbox(request: HtmxRequest) -> HttpResponse:
    lines = selectors.lines_of(visitor(request))
    if request.htmx:  # The page refreshes itself, perhaps in a tab that nobody is reading.
        return render(request, "inbox/inbox.html#lines", {"lines": lines})
    services.mark_as_read(lines)
    return render(request, "inbox/inbox.html", {"lines": lines})


@require_POST
def dismiss(request: HtmxRequest, pk: int) -> HttpResponse:
    user = signed_in(request)
    line = user.inbox.current().filter(pk=pk).first()
    services.dismiss(user=user, line_id=pk)
    if not request.htmx:
        return redirect("inbox")
    if line and line.url and "open" in request.POST:
        return HttpResponseClientRedirect(line.url)
    return HttpResponse(status=204)


@served_by(lanes.REQUESTS, Priority.POLL)
@require_safe
def poll(request: HttpRequest) -> HttpResponse:
    """Only the account's stamp can change, and every digest has that already."""
    return poll_response(request, "0", lambda: [updates.stamps(visitor(request))], lambda: "0")
