from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.visitors import signed_in, visitor
from games.inbox import selectors, services
from khouki_site.common.htmx import HtmxRequest


@require_safe
def inbox(request: HtmxRequest) -> HttpResponse:
    lines = selectors.lines_of(visitor(request))
    if request.htmx:  # The page refreshes itself, perhaps in a tab that nobody is reading.
        return render(request, "inbox/inbox.html#lines", {"lines": lines})
    services.mark_as_read(lines)
    return render(request, "inbox/inbox.html", {"lines": lines})


@require_POST
def dismiss(request: HttpRequest, pk: int) -> HttpResponse:
    services.dismiss(user=signed_in(request), line_id=pk)
    return redirect("inbox")
