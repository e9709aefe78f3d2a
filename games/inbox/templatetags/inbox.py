from typing import Any

from django import template
from django.template import Context
from django.urls import reverse
from django.utils.safestring import SafeString

from accounts.visitors import visitor
from games.inbox import selectors
from games.table import updates
from khouki_site.common.htmx import seconds_to_refresh

register = template.Library()


@register.simple_tag(takes_context=True)
def unread_count(context: Context) -> int:
    return selectors.unread_count(visitor(context["request"]))


@register.simple_tag(takes_context=True)
def calls(context: Context) -> dict[str, Any]:
    """Return urgent notifications for the top of the page. The inbox page gets none.

    One that links to the current page is left out, unless the user has to act on it.
    """
    request = context["request"]
    address = (request.htmx.current_url or request.path).partition("?")[0].partition("#")[0]
    lines = [] if address.endswith(reverse("inbox")) else selectors.calls_for(visitor(request))
    lines = [line for line in lines if line.kind.needs_action or not address.endswith(line.url)]
    ends = [min(line.expires_at, line.posted_at + selectors.CALL_LASTS) for line in lines]
    return {"lines": lines, "refresh_after": seconds_to_refresh(min(ends)) if ends else None}


@register.simple_tag(takes_context=True)
def version_markers(context: Context) -> SafeString:
    return updates.version_markers(visitor(context["request"]))
