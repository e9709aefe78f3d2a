from django import template
from django.template import Context

from accounts.visitors import visitor
from games.inbox import selectors

register = template.Library()


@register.simple_tag(takes_context=True)
def unread_count(context: Context) -> int:
    return selectors.unread_count(visitor(context["request"]))
