from typing import Any

from django import template
from django.conf import settings

from accounts.visitors import visitor
from games.push import browsers, endpoints, keys, nights

register = template.Library()


@register.inclusion_tag("push/switch.html", takes_context=True)
def push_switch(context: template.Context) -> dict[str, Any]:
    request = context["request"]
    user, token = visitor(request), browsers.token_of(request)
    if not (user and endpoints.push_is_offered()):
        return {"user": user}
    served = user.push_subscriptions.filter(
        service__in=settings.PUSH_SERVICES, site_key=keys.public_key()
    )
    return {
        "user": user,
        "key": keys.public_key(),
        "token": token if token and served.filter(token=token).exists() else "",
        "night_begins": nights.BEGIN.hour,
        "night_ends": nights.END.hour,
    }
