from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from accounts.visitors import signed_in, visitor
from games.inbox import selectors, services
from games.live.leaving_the_page import ensure_sure_to_go
from games.live.pages import AccountOnly
from games.live.polling import poll_response
from khouki_site.common.admission import polled
from khouki_site.common.htmx import HtmxRequest


@require_safe
def inbox(request: HtmxRequest) -> HttpResponse:
    lines = selectors.lines_of(visitor(request))
    if request.htmx:  # An automatic refresh marks nothing as read: the tab may be unattended.
        return render(request, "inbox/inbox.html#lines", {"lines": lines})
    services.mark_as_read(lines)
    return render(request, "inbox/inbox.html", {"lines": lines})


@require_POST
def dismiss(request: HtmxRequest, pk: int) -> HttpResponse:
    user = signed_in(request)
    line = user.inbox.current().filter(pk=pk).first()
    if line and "open" in request.POST:
        ensure_sure_to_go(request, to=line.match)
    services.dismiss(user=user, line_id=pk)
    if not request.htmx:
        return redirect("inbox")
    if line and line.url and "open" in request.POST:
        return HttpResponseClientRedirect(line.url)
    return HttpResponse(status=204)


@polled
@require_safe
def poll(request: HttpRequest) -> HttpResponse:
    return poll_response(request, AccountOnly())
