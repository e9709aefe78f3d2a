from typing import Any

from django import template
from django.template import Context

from accounts.visitors import visitor
from games.lobby.quick_match.views import search_context

register = template.Library()


@register.simple_tag(takes_context=True)
def search_status(context: Context) -> dict[str, Any]:
    return search_context(visitor(context["request"]))
